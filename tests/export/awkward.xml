<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="odd.one">
<teiHeader><fileDesc><titleStmt><title>"Null" &amp; &lt;void&gt;, a	café</title></titleStmt>
<sourceDesc><bibl><date>1623.</date></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><pb n="i&quot;"/>
<p><w id="o-1" pos="&quot;">"</w><w id="o-2" lem="I|will" pos="pns11|vmb">I'll</w><note><w id="o-9" lem="none" pos="pix">None</w> <w id="o-10" lem="null" pos="j">null</w></note>
<w id="o-3" tok="com|mēd" spe="commend" lem="commend" pos="vvi">com|mēd</w> <w id="o-4" reg="myself" lem="myself" pos="px11">my selfe</w> <w id="o-5" reg="and" lem="and" pos="cc">&amp;</w> <w id="o-6" pos="&lt;">&lt;</w> <w id="o-7" lem="cafe" pos="n1">cafe&#x301;</w><w id="o-8" pos="." eos="1">.</w></p>
<p><w id="o-11" lem="𝔞" pos="sy">𝔞</w> <w id="o-12" pos="|">|</w> <w id="o-13" pos="#">#</w> <w id="o-14" lem="3" pos="crd">3.</w> <w id="o-15" lem="〈◊〉" pos="zz">〈◊〉</w></p>
</body></text></TEI>
