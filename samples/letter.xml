<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE ETS SYSTEM "eebo2prf.xml.dtd">
<ETS>
<HEADER><FILEDESC><TITLESTMT><TITLE>A Letter to a Friend in the Countrey</TITLE><AUTHOR>The adorner contributors</AUTHOR></TITLESTMT>
<PUBLICATIONSTMT><PUBLISHER>The adorner project, in the conventions of the Text Creation Partnership</PUBLISHER><IDNO TYPE="DLPS">Z00003</IDNO></PUBLICATIONSTMT>
<SOURCEDESC><BIBLFULL><TITLESTMT><TITLE>A Letter to a Friend in the Countrey</TITLE></TITLESTMT><PUBLICATIONSTMT><DATE>1683.</DATE></PUBLICATIONSTMT>
<NOTESSTMT><NOTE>A pastiche written for adorner. No such book was printed; the date is that of the style imitated.</NOTE></NOTESSTMT></BIBLFULL></SOURCEDESC></FILEDESC></HEADER>
<EEBO>
<IDG S="marc" R="UM" ID="Z00003"><STC T="X">0</STC><BIBNO T="umi">0</BIBNO><VID>0</VID></IDG>
<TEXT LANG="eng">
<BODY>
<DIV1 TYPE="letter">
<PB N="1" REF="1"/>
<HEAD>A Letter to a Friend in the Countrey.</HEAD>
<OPENER><SALUTE>SIR,</SALUTE></OPENER>
<P><SEG REND="decorInit">I</SEG> Receiv'd yours of the 12. of <HI>March,</HI> and have shew'd it to M<SUP>r</SUP>. <HI>Apothecary,</HI> who is of opi∣nion that the Water of your Spring hath no Vertue in it at all, but what it borrows from the Walk thither.<NOTE PLACE="marg">It is two Miles from the Town.</NOTE> He hath boyl'd a Gallon of it, and found no¦thing at the bottom but a little Cha<GAP DESC="illegible" RESP="tech" EXTENT="1 letter" DISP="•"/>k.</P>
<P>I would not have you publish this too hastily; for the Sick are chearful while they believe, and the Inn-keeper hath laid out 40 <HI>l.</HI> upon new Beds. If Temperance be a Virtue, 'tis no matter by what Errour men are perswaded to it.</P>
<CLOSER><SIGNED>Your humble Servant.</SIGNED></CLOSER>
</DIV1>
</BODY>
</TEXT>
</EEBO>
</ETS>
