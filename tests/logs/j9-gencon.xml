<?xml version="1.0" ?>
<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="test">
<initialized id="1" timestamp="2024-03-01T10:00:00.000">
  <attribute name="gcPolicy" value="-Xgcpolicy:gencon" />
  <attribute name="maxHeapSize" value="0x200000000" />
</initialized>
<exclusive-start id="2" timestamp="2024-03-01T10:00:01.000" intervalms="1000.000" />
<gc-start id="3" type="scavenge" timestamp="2024-03-01T10:00:01.000">
  <mem-info id="4" free="1024" total="8589934592">
    <mem type="nursery" free="0" total="4096"><mem type="allocate" free="0" total="2048" /></mem>
    <mem type="tenure" free="1024" total="8589930496" />
  </mem-info>
</gc-start>
<gc-end id="5" type="scavenge" durationms="20.000" timestamp="2024-03-01T10:00:01.020">
  <mem-info id="6" free="2048" total="8589934592" />
</gc-end>
the application says: 1 < 2, and <b>so on
<gc-start id="7" type="global" timestamp="2024-03-01T10:00:01.020">
  <mem-info id="8" free="2048" total="8589934592" />
</gc-start>
<gc-end id="9" type="global" durationms="470.000" timestamp="2024-03-01T10:00:01.490">
  <mem-info id="10" free="5368710144" total="8589934592">
    <mem type="nursery" free="3072" total="4096" />
  </mem-info>
</gc-end>
<cycle-end id="11" type="global" timestamp="2024-03-01T10:00:01.490" />
<exclusive-end id="12" timestamp="2024-03-01T10:00:01.500"
    durationms="500.000" />
<exclusive-start id="13" timestamp="2024-03-01T10:00:02.000" intervalms="1000.000" />
<exclusive-end id="14" timestamp="2024-03-01T10:00:02.001" durationms="0.750" />
