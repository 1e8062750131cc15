<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dryfit check mcp" tests="9" failures="3" errors="0" skipped="2">
  <testsuite name="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" tests="4" failures="2" errors="0" skipped="0" time="1.2">
    <testcase name="a.broken (https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b))" classname="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" time="0">
      <failure message="&lt;img src=x&gt;]]&gt;|`[a](b): is broken by &lt;img src=x&gt;]]&gt;|`[a](b)" type="a.broken">fail [a.broken] &lt;img src=x&gt;]]&gt;|`[a](b): is broken by &lt;img src=x&gt;]]&gt;|`[a](b)&#xA;fix: Mend &lt;it&gt; with $ref_1.&#xA;</failure>
    </testcase>
    <testcase name="a.odd (https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b))" classname="https://a.example:8443/&lt;img src=x&gt;]]&gt;|`[a](b)" time="0">
      <failure message="tool0: /name: is odd" type="a.odd">review [a.odd] tool0: /name: is odd&#xA;review [a.odd] tool1: /name: is odd&#xA;review [a.odd] tool2: /name: is odd&#xA;review [a.odd] tool3: /name: is odd&#xA;review [a.odd] tool4: /name: is odd&#xA;review [a.odd] tool5: /name: is odd&#xA;review [a.odd] tool6: /name: is odd&#xA;review [a.odd] tool7: /name: is odd&#xA;review [a.odd] tool8: /name: is odd&#xA;review [a.odd] tool9: /name: is odd&#xA;review [a.odd] tool10: /name: is odd&#xA;review [a.odd] tool11: /name: is odd&#xA;review [a.odd] tool12: /name: is odd&#xA;review [a.odd] tool13: /name: is odd&#xA;review [a.odd] tool14: /name: is odd&#xA;review [a.odd] tool15: /name: is odd&#xA;review [a.odd] tool16: /name: is odd&#xA;review [a.odd] tool17: /name: is odd&#xA;review [a.odd] tool18: /name: is odd&#xA;review [a.odd] tool19: /name: is odd&#xA;review [a.odd] tool20: /name: is odd&#xA;review [a.odd] tool21: /name: is odd&#xA;fix: Look at it.&#xA;</failure>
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
