<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
   <teiHeader>
      <fileDesc>
         <titleStmt>
            <title>The Chandlers Daughter</title>
            <author>The adorner contributors</author>
         </titleStmt>
         <editionStmt>
            <edition>
               <date>1611</date>
            </edition>
         </editionStmt>
         <publicationStmt>
            <publisher>The adorner project, in the conventions of the Text Creation Partnership</publisher>
            <idno type="DLPS">Z00002</idno>
         </publicationStmt>
         <sourceDesc>
            <p>A pastiche written for adorner. No such book was printed; the date is that of the style imitated.</p>
         </sourceDesc>
      </fileDesc>
   </teiHeader>
   <text xml:lang="eng">
      <body>
         <div n="1" type="act">
            <pb n="1" facs="tcp:0:1"/>
            <head>Actus primus.</head>
            <stage>Enter <hi>Lucy</hi> and <hi>Roger,</hi> with a Lanthorne.</stage>
            <sp>
               <speaker>Luc.</speaker>
               <l>'Tis paſt eleuen, and the watch is ſet:</l>
               <l>Why doſt thou linger at my fathers doore,</l>
               <l>And wake the ſtreet with ſighing?</l>
            </sp>
            <sp>
               <speaker>Rog.</speaker>
               <l>Gentle <hi>Lucy,</hi>
               </l>
               <l>I haue not ſlept theſe foure nights for thy loue,</l>
               <l>And if thy vertue <stage>Hee kneeles.</stage> will not pitty me,</l>
               <l>Ile ſell my horſe to morrow, and turne Hermite.</l>
            </sp>
            <sp>
               <speaker>Luc.</speaker>
               <p>Riſe foole, the ſtones are wet. I'll not bee woo'd in the darke, nor truſt a Gentle<g ref="char:EOLhyphen"/>man that prayſes my uertue, when hee meanes my mony. Come by day, and bring your Vncle with you.</p>
            </sp>
            <pb n="2" facs="tcp:0:2"/>
            <sp>
               <speaker>Rog.</speaker>
               <l>O cruell fortune! ſhe hath ſpoke the truth,</l>
               <l>And yet me thinkes I loue her ne're the leſſe.</l>
            </sp>
            <stage>Exeunt.</stage>
         </div>
      </body>
   </text>
</TEI>
