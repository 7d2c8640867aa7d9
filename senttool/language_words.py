"""Common words, by which a language in the Latin script is told. No word that English uses is in another's list."""


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


ENGLISH = _words("""
    the and of that it with this but not are were be been have has had they you he she our their your his its there
    what which who when where how why would could should can did does do from about out up if or at by as than then
    too very really just only more most some any all one two both each such these those into over after before again
    never always ever much many well also my we us them get got go is was to for in on so no an i me will
    don't didn't doesn't isn't wasn't can't won't it's i'm i've good great bad best worst better nice love loved like
    awful horrible terrible amazing awesome excellent delicious tasty bland fresh cold slow fast cheap poor fine okay
    perfect fantastic wonderful disappointing overpriced dry salty greasy yum yummy meh avoid try recommend works
    food price quality staff place screen battery use used using based model method methods results study see
""")

SHARED = _words("i in is was to for on so no an me do as at by we my go he have had will also all over best just her")
"""English words that are as common in some other language, and so say little."""

LINKS = _words("""
    de del della dello delle dei degli di da dal das dos du des la le les el los las lo il al alla alle allo au aux à
    a e y o con com en em et und mit van von der den het un una une um uma och og med met z w na ve dan cu si
""")
"""Small words that English borrows within the names of dishes and people. Alone they show nothing."""

FOREIGN = {
    "es": _words("""
        que es muy pero por para se su sus esta este está están estaba estaban esto eso fue era hay más mas como
        cuando donde porque también tambien todo todos todas nada nunca siempre tiene tienen tengo puede ser sido mi
        nos ya bien mal bueno buena buen buenos buenas malo mala mejor peor mucho mucha poco bastante demasiado comida
        servicio precio calidad producto excelente recomiendo recomendable gusta gustó encanta encantó llegó funciona
        lento caro rápido rico pésimo pésima batería pantalla atención habitación lugar compra gracias desde entre
        sobre hasta hace ha han ni sí aunque deliciosa delicioso perfecto fría
    """),
    "pt": _words("""
        que é não nao muito muita mas por para pra se seu sua esta este está estava isso foi são mais como quando
        porque também tudo todos nada nunca sempre tem pode ser meu minha eu já bem bom boa ruim ótimo ótima otimo
        péssimo péssima melhor pouco comida atendimento preço qualidade produto excelente recomendo gostei adorei
        chegou funciona entrega caro rápido bateria você ao aos pelo pela ou nem sem uma até
    """),
    "fr": _words("""
        que qui est sont était étaient été être très tres mais pas ne je nous vous ils elle ce cette ces c'est j'ai
        n'est n'a qu'il d'un d'une avec dans sur trop bien tout tous rien jamais toujours aussi peu peut fait ont sa
        ses mes notre votre leur ou où ça bon bonne excellente délicieuse nul nulle génial mauvais mauvaise produit
        qualité prix livraison accueil nourriture
        recommande déçu déçue cher rapide parfait délicieux fonctionne chambre vraiment beaucoup merci lent même une
    """),
    "it": _words("""
        che è sono erano molto molta troppo anche più questo questa quello tutto tutti niente mai sempre perché però
        quando ho ha hanno abbiamo mi ci gli nel nella sul sulla suo sua stato stata essere può bene buono buona buon
        ottimo ottima ottimi pessimo pessima cattivo cibo servizio prezzo prezzi qualità prodotto consiglio consigliato
        personale funziona arrivato veloce lento davvero poco batteria grazie perfetto ma
    """),
    "de": _words("""
        ist sind waren wird werden wurde nicht sehr aber auch ich wir sie es ein eine einen einem einer kein keine
        für auf aus bei nach zu zum zur vom dem sich noch nur schon immer nie wieder wenn weil dass oder wie mehr
        alles nichts kann habe haben hatte gute guter gutes schlecht schlechte schlechter leider essen preis qualität
        produkt lieferung bedienung akku schnell schnelle langsam teuer lecker freundlich zufrieden empfehlen
        funktioniert ganz diese dieser dieses mir uns zimmer danke und das
    """),
    "nl": _words("""
        een het niet zijn waren wordt worden werd heel erg zeer maar ook ik wij ze zij je voor naar bij uit aan dat dit
        deze geen nog wel veel te er om kan heb heeft hebben goed goede slecht slechte lekker eten prijs kwaliteit
        bediening snel snelle duur tevreden werkt levering vriendelijk prima mooi
    """),
    "scandinavian": _words("""
        och og är er inte ikke jag jeg vi det att som på för til av af har hade havde var blev ble kan ett mycket meget
        veldig väldigt också også från fra eller när når skal ska bra godt dålig dårlig maten pris kvalitet snabb
    """),
    "pl": _words("""
        jest są był była było nie się że bardzo jak czy dla od przez tylko już też także jego tego oraz lub może można
        dobry dobra dobre dobrze polecam jedzenie obsługa cena jakość produkt szybko szybka działa wszystko ale
    """),
    "cs": _words("""
        je jsou jsem byl byla bylo není nie se sa že velmi veľmi jak ako nebo alebo jen také už jako který které při
        dobrý dobré dobře doporučuji jídlo obsluha cena kvalita funguje nelze ale
    """),
    "ro": _words("""
        și şi este sunt fost foarte nu că în pe pentru dar mai sau această acest poate bun bună recomand produs
        mâncarea calitate preț
    """),
    "tr": _words("""
        bir bu çok için ama değil daha gibi ile veya olarak olan yok kadar hiç çünkü iyi güzel kötü ürün yemek yemekler
        fiyat kalite kaliteli hızlı tavsiye ederim geldi kargo teşekkürler harika
    """),
    "id": _words("""
        yang tidak ini itu dengan untuk dari saya kami sangat sekali tapi tetapi juga sudah bisa dapat ada akan atau
        karena pada bagus enak baik buruk barang harga makanan makanannya pelayanan cepat murah sesuai banget terima
    """),
    "tl": _words("ang mga ng ay ako siya hindi ito yung naman lang pero kasi talaga sobrang masarap maganda salamat"),
    "fi": _words("ja ei oli ovat ole olla mutta että kun myös tämä niin kuin hyvä hyvää huono erittäin todella ruoka"),
    "hu": _words("és az egy nem hogy nagyon vagy csak meg már még volt nincs jó rossz finom ajánlom étel kiszolgálás"),
    "vi": _words("là và của không rất được này tôi có cho với nhưng một những các đã tốt ngon sản phẩm hàng lắm quá"),
}
