<?xml version="1.0" encoding="UTF-8"?>
<?adorner version="0.1.0" format="1" model="early-english-e9ade0e22138" profile="morphadorner" tagset="nupos3" source="lemma pos reg unit xml:id" ledger="eJyLrlYqV7JSUErNL1bITFHISc1VyC9KUShKTVcoLkhVKMnPVtJRUCpIxqKmAMjFUKcPUqhUq6NQja4cpgwoX6FrBFJNwDywQjOl2lgAU/cycw=="?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>EDITOR</title></titleStmt><publicationStmt><publisher>EDITOR</publisher><idno type="DLPS">A00001</idno></publicationStmt><sourceDesc><p>EDITOR</p></sourceDesc></fileDesc></teiHeader><text><body><div><l>
 <w lemma="LORD" pos="n2" xml:id="x-1" lem="LORD" tok="Lord" spe="Lord" reg="Lord" eos="0" id="x-1" ord="1">Lord</w>
 <w lemma="love" pos="acp" reg="LOVE" xml:id="x-2" lem="love" tok="loue" spe="loue" eos="0" id="x-2" ord="2">loue</w>
 <pc xml:id="x-3" tok="." spe="." reg="." lem="." pos="." eos="0" id="x-3" ord="3">.</pc>
 <w lemma="he" pos="pno" xml:id="x-4" lem="he" tok="Hym" spe="Hym" reg="Hym" eos="1" id="x-4" ord="4">Hym</w>
 <pc unit="sentence" xml:id="x-5"/>
 <w xml:id="x-6" tok="vnto" spe="vnto" reg="unto" lem="unto" pos="acp" eos="0" id="x-6" ord="5">vnto</w>
 <pc unit="sentence" xml:id="x-7" tok="," spe="," reg="," lem="," pos="," eos="1" id="x-7" ord="6">,</pc>
</l></div></body></text></TEI>
