<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.SumsTest" tests="4" skipped="1" failures="2" errors="0" timestamp="2026-12-25T15:23:48.827Z" time="0.331">
  <properties/>
  <testcase name="rounds()" classname="demo.SumsTest" time="0.197">
    <failure message="org.opentest4j.AssertionFailedError: expected: &lt;1&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: expected: &lt;1&gt; but was: &lt;2&gt;
	at demo.SumsTest.rounds(SumsTest.java:3)
</failure>
  </testcase>
  <testcase name="adds()" classname="demo.SumsTest" time="0.004"/>
  <testcase name="later()" classname="demo.SumsTest" time="0.001">
    <skipped/>
  </testcase>
  <testcase name="crashes()" classname="demo.SumsTest" time="0.026">
    <failure message="java.lang.IllegalStateException: a &lt; b" type="java.lang.IllegalStateException">java.lang.IllegalStateException: a &lt; b
	at demo.SumsTest.crashes(SumsTest.java:3)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
