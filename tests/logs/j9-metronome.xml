<verbosegc xmlns="http://www.ibm.com/j9/verbosegc">
<trigger-start id="2" timestamp="2024-03-01T10:00:01.000" />
<gc-op id="3" type="heartbeat" contextid="2" timestamp="2024-03-01T10:00:02.000">
  <quanta quantumCount="100" quantumType="mark" minTimeMs="0.500" meanTimeMs="2.000" maxTimeMs="3.500" />
  <exclusiveaccess-info minTimeMs="0.001" meanTimeMs="0.002" maxTimeMs="90.000" />
</gc-op>
<gc-op id="4" type="syncgc" timems="40.000" contextid="2" timestamp="2024-03-01T10:00:02.100">
  <free-mem-delta type="heap" bytesBefore="0" bytesAfter="1000" />
</gc-op>
<cycle-end id="5" type="global" contextid="2" timestamp="2024-03-01T10:00:02.100" />
