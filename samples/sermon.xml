<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
   <teiHeader>
      <fileDesc>
         <titleStmt>
            <title>A ſermon of the keping of a garden</title>
            <author>The adorner contributors</author>
         </titleStmt>
         <editionStmt>
            <edition>
               <date>1548</date>
            </edition>
         </editionStmt>
         <publicationStmt>
            <publisher>The adorner project, in the conventions of the Text Creation Partnership</publisher>
            <idno type="DLPS">Z00001</idno>
         </publicationStmt>
         <sourceDesc>
            <p>A pastiche written for adorner. No such book was printed; the date is that of the style imitated.</p>
         </sourceDesc>
      </fileDesc>
   </teiHeader>
   <text xml:lang="eng">
      <body>
         <div type="sermon">
            <pb n="1" facs="tcp:0:1"/>
            <head>¶A ſermon of the keping of a garden.</head>
            <p>
               <seg rend="decorInit">W</seg>Ho ſo wyll haue good frute of hys grounde,<note place="margin">Math. xiii. Reade alſo the .iiii. chapter of Marke.</note> muſt dygge it betymes, &amp; plucke vp y<hi rend="sup">e</hi> wedes whyle they be yonge. Euen ſo it is w<hi rend="sup">t</hi> the ſoule of man: for vertue groweth not of it ſelfe, but is com<g ref="char:EOLhyphen"/>monly ſowen with great laboure, and kepte frō the froſt with dayly prayer. He that louyth hys gar<g ref="char:EOLunhyphen"/>den, wyll not ſlepe vntyll none.</p>
            <p>I knewe a poore huſbandman in <hi>Kent,</hi> y<hi rend="sup">t</hi> had but .iii. trees, and he watred the<g ref="char:cmbAbbrStroke">̄</g> euery mornyng. Hys neygh<gap reason="illegible" resp="#keyers" extent="1 letter">
                  <desc>•</desc>
               </gap>oures laughed hym to ſcorne, but when the drye ſommer came, he alone had apples to geue vnto hys chyldren. <pb n="2" facs="tcp:0:2"/>What ſhall we ſaye of thys man? Was not hys pacie<g ref="char:cmbAbbrStroke">̄</g>ce a greater vertu then all theyr wytte?<note place="margin">Patientia vincit omnia, ne<expan>
                     <am>
                        <g ref="char:abque"/>
                     </am>
                     <ex>que</ex>
                  </expan> vincitur.</note>
            </p>
            <p>Therfore good people, let euery ꝑſon loke to hys owne plot, and ye ſhall fynde there ynough to do. The vertues of your fathers can not <gap reason="illegible" resp="#keyers" extent="1 word">
                  <desc>〈◊〉</desc>
               </gap> you, neyther ſhall theyr faultes be layde to your charge. Begynne thys daye, for to morowe is not youres, and God hym ſelfe wyll ſende the encreaſe.</p>
            <trailer>Amen.</trailer>
         </div>
      </body>
   </text>
</TEI>
