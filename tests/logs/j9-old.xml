<verbosegc version="200811_07">
<af type="nursery" id="1" timestamp="Fri Mar 01 10:00:01 2024" intervalms="0.000">
  <time exclusiveaccessms="0.010" />
  <nursery freebytes="0" totalbytes="10240" percent="0" />
  <tenured freebytes="51200" totalbytes="102400" percent="50" ><soa freebytes="1" totalbytes="2" /></tenured>
  <gc type="scavenger" id="1" totalid="1" intervalms="0.000">
    <nursery freebytes="9216" totalbytes="10240" percent="90" />
    <tenured freebytes="49152" totalbytes="102400" percent="48" />
  </gc>
  <nursery freebytes="5120" totalbytes="10240" percent="50" />
  <time totalms="12.000" />
</af>
<con event="kickoff" timestamp="Fri Mar 01 10:00:02 2024"><stats tenurefreebytes="1" /></con>
<sys id="1" timestamp="Fri Mar 01 10:00:05 2024" intervalms="0.000">
  <tenured freebytes="10240" totalbytes="102400" percent="10" />
  <gc type="global" id="1" totalid="2" intervalms="0.000">
    <timesms mark="70.000" sweep="5.000" compact="0.000" total="75.000" />
    <tenured freebytes="92160" totalbytes="102400" percent="90" />
  </gc>
  <time totalms="80.000" />
</sys>
