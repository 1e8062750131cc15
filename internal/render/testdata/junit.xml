<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dryfit check mcp" tests="9" failures="3" errors="0" skipped="2">
  <testsuite name="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" tests="4" failures="2" errors="0" skipped="0" time="1.2">
    <testcase name="a.broken (https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b))" classname="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" time="0">
      <failure message="&lt;img src=x&gt;]]&gt;|`[a](b): is broken by &lt;img src=x&gt;]]&gt;|`[a](b)" type="a.broken">fail [a.broken] &lt;img src=x&gt;]]&gt;|`[a](b): is broken by &lt;img src=x&gt;]]&gt;|`[a](b)&#xA;fix: Mend &lt;it&gt; with $ref_1.&#xA;</failure>
    </testcase>
    <testcase name="a.odd (https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b))" classname="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" time="0">
      <failure message="tool0: /p0: is odd" type="a.odd">review [a.odd] tool0: /p0: is odd&#xA;review [a.odd] tool1: /p1: is odd&#xA;review [a.odd] tool2: /p2: is odd&#xA;review [a.odd] tool3: /p3: is odd&#xA;review [a.odd] tool4: /p4: is odd&#xA;review [a.odd] tool5: /p5: is odd&#xA;review [a.odd] tool6: /p6: is odd&#xA;review [a.odd] tool7: /p7: is odd&#xA;review [a.odd] tool8: /p8: is odd&#xA;review [a.odd] tool9: /p9: is odd&#xA;review [a.odd] tool10: /p10: is odd&#xA;review [a.odd] tool11: /p11: is odd&#xA;review [a.odd] tool12: /p12: is odd&#xA;review [a.odd] tool13: /p13: is odd&#xA;review [a.odd] tool14: /p14: is odd&#xA;review [a.odd] tool15: /p15: is odd&#xA;review [a.odd] tool16: /p16: is odd&#xA;review [a.odd] tool17: /p17: is odd&#xA;review [a.odd] tool18: /p18: is odd&#xA;review [a.odd] tool19: /p19: is odd&#xA;review [a.odd] tool20: /p20: is odd&#xA;review [a.odd] tool21: /p21: is odd&#xA;fix: Look at it.&#xA;</failure>
    </testcase>
    <testcase name="b.size (https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b))" classname="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" time="0">
      <system-out>note [b.size] is large&#xA;note [b.size] &lt;img src=x&gt;]]&gt;|`[a](b): is large&#xA;note [b.size] &lt;img src=x&gt;]]&gt;|`[a](b): is larger&#xA;</system-out>
    </testcase>
    <testcase name="a.broken (waived) (https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b))" classname="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" time="0">
      <system-out>note [a.broken] old: is broken (waived)&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="stepped" tests="3" failures="1" errors="0" skipped="1" time="0">
    <testcase name="first (stepped)" classname="stepped" time="0.1"></testcase>
    <testcase name="the-second (stepped)" classname="stepped" time="0">
      <failure message="items[2].id: is broken in a way that takes a good many words to explain to anyone" type="a.broken">fail [a.broken] items[2].id: is broken in a way that takes a good many words to explain to anyone&#xA;fix: Mend &lt;it&gt; with $ref_1.&#xA;</failure>
    </testcase>
    <testcase name="third (stepped)" classname="stepped" time="0">
      <skipped message="the second failed"></skipped>
    </testcase>
  </testsuite>
  <testsuite name="stdio:fine" tests="1" failures="0" errors="0" skipped="0" time="0">
    <testcase name="mcp (stdio:fine)" classname="stdio:fine" time="0"></testcase>
  </testsuite>
  <testsuite name="stdio:off" tests="1" failures="0" errors="0" skipped="1" time="0">
    <testcase name="mcp (stdio:off)" classname="stdio:off" time="0">
      <skipped message="it is disabled"></skipped>
    </testcase>
  </testsuite>
</testsuites>
