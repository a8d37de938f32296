//! Shops and shoppers in other languages than English.

use crate::support::{Run, Shop, assert_mentions, item_ids};

#[test]
fn a_shopper_in_any_language_finds_products_in_any_other_and_is_answered_in_their_own() {
    let shop = Shop::new("");
    shop.publish(
        "id,title,description,price,currency
de,Teekanne aus Gusseisen,Die Kanne ist mit einem Sieb für losen Tee.,30,EUR
fr,Canne à pêche télescopique,Elle est légère et se range dans un sac.,40,EUR
es,Tablero de ajedrez de madera,Las piezas se guardan en el interior.,35,EUR
pl,Mata do jogi z korka,Jest lekka i nie ślizga się na podłodze.,25,EUR
",
    );
    for (words, locale, gift, reason) in [
        ("Mój tata uwielbia herbatę", "pl", "de", "herbat"),
        ("Mein Vater geht gern angeln", "de", "fr", "für"),
        ("Ma soeur adore les echecs", "fr", "es", "échecs"),
        ("A mi madre le encanta el yoga, nada de ajedrez", "es", "pl", "para"),
    ] {
        let answer = shop.command("recommend --locale").args([locale, words]).json();
        assert_eq!(item_ids(&answer), [gift], "{words}");
        assert_mentions(answer["items"][0]["reason"].as_str().unwrap(), &[reason]);
    }
}

#[test]
fn a_catalog_in_a_language_with_no_folder_gets_a_warning_and_offers_a_child_nothing_by_chance() {
    let (shop, mut feed) = (Shop::new(""), "id,title,description,price,currency\n".to_owned());
    let things = ["Puzzle", "Domino", "Robot", "Frisbee", "Poster", "Koskenkorva"];
    for (number, thing) in things.iter().cycle().take(24).enumerate() {
        let text =
            "Tämä kaunis tuote on valmistettu huolellisesti Suomessa ja se sopii erinomaisesti lahjaksi ystävälle";
        feed += &format!("{number},{thing} numero {number},{text},20,EUR\n");
    }
    shop.write("catalog.csv", feed);
    assert_mentions(&shop.command("reindex catalog.csv").succeeds(), &["Finnish", "[enrich]"]);
    assert!(!item_ids(&shop.command("recommend --age 30").json()).is_empty());
    assert_eq!(item_ids(&shop.command("recommend --age 13").json()), [""; 0]);
}
