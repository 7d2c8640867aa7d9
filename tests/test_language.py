"""Only text that is clearly not English is skipped."""

import pytest

from senttool.language import is_foreign
from senttool.language_words import ENGLISH, FOREIGN


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Meh. Laggy UI",
        "10/10 👍 ¯\\_(ツ)_/¯",
        "Crème brûlée, coq au vin, pâté de campagne, soupe à l'oignon: superb",
        "Tacos al pastor, chile con carne, pico de gallo y arroz con pollo",
        "Penne alla vodka e saltimbocca alla romana",
        "Phở bò tái, bánh mì, gỏi cuốn",
        "The 麻婆豆腐 was great",
        "The paella was muy bien",
        "It has a certain je ne sais quoi, and we loved it",
        "TNF-α, IL-1β, IFN-γ (ΔΔCt; p < 0.05)",
        "(Och et al., 1999; van der Berg and de la Cruz, 2003; Müller et al., 2006)",
        "𝐆𝐫𝐞𝐚𝐭 𝐩𝐡𝐨𝐧𝐞",
        "Die hard fan, war movie era, pros n cons",
        "https://example.com/es/que-es-muy-bueno",
    ],
)
def test_english_is_judged(text):
    assert not is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "La comida estaba deliciosa pero el servicio fue muy lento.",
        "MUY BUENO",
        "Le service était lent et la nourriture froide.",
        "La batterie est excellente.",
        "Das Essen war gut, aber der Service war schlecht.",
        "Der Akku hält lange und das Display ist hell.",
        "Il cibo era ottimo ma il servizio lento.",
        "A comida é boa, mas o atendimento é ruim.",
        "Het eten was lekker maar de bediening was traag.",
        "Jedzenie było bardzo dobre.",
        "Yemekler çok güzeldi ama servis yavaştı.",
        "Батарея iPhone быстро садится",
        "电池很好，但是屏幕太暗了。",
        "料理は美味しかったです",
        "배터리가 오래갑니다",
        "الخدمة بطيئة جدا",
        "อาหารอร่อยมาก",
        "Muy bueno, pero el precio es alto. " * 500,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_other_languages_are_not(text):
    assert is_foreign(text)


def test_no_english_word_counts_as_foreign():
    assert not ENGLISH & frozenset().union(*FOREIGN.values())
