//! The settings file, and the environment that overrules it.

use crate::support::{Run, Shop, assert_mentions, assert_omits};

#[test]
fn a_mistake_in_the_file_is_named_with_its_fix() {
    let mistakes = [
        ("[shop]\nnmae = 'Gifts'", ["giftgenius.toml, line 2", "did you mean \"name\""]),
        ("[shop]\n\nlegal_age = 'old'", ["giftgenius.toml, line 3", "expected"]),
        ("[shop]\ntimezone = 'Mars/Olympus'", ["shop.timezone", "Europe/Kyiv"]),
        ("[shop]\nproduct_url = 'https://shop.example.com/p'", ["shop.product_url", "{id}"]),
        ("[auth]\nanonymous = ['admin']", ["auth.anonymous", "need a token"]),
        ("[auth]\ntokens_file = 'absent'", ["auth.tokens_file", "absent"]),
    ];
    for (settings, parts) in mistakes {
        assert_mentions(&Shop::new(settings).serve_command().fails(), &parts);
    }
    assert_mentions(&Shop::new("").command("generations --config absent.toml").fails(), &["absent.toml"]);
}

#[test]
fn a_mistake_in_the_environment_names_the_variable() {
    let shop = Shop::new("");
    for (name, value) in [("GIFTGENIUS_SHOP_NMAE", "Gifts"), ("GIFTGENIUS_SERVER_MAX_IN_FLIGHT", "many")] {
        assert_mentions(&shop.serve_command().env(name, value).fails(), &[name]);
    }
}

#[test]
fn a_mistake_beside_a_secret_does_not_print_it() {
    let unclosed = Shop::new("[orders]\nwebhook_secret = 'whsec_hush").serve_command().fails();
    let short = Shop::new("").serve_command().env("GIFTGENIUS_AUTH_TOKENS", "admin hush").fails();
    assert_mentions(&unclosed, &["line 2"]);
    assert_mentions(&short, &["auth.tokens", "16 or more"]);
    assert_omits(&(unclosed + &short), &["hush"]);
}

#[test]
fn the_environment_overrules_the_file() {
    let shop = Shop::indexed("[shop]\nname = 'From the file'\nlanguage = 'uk'");
    let server = shop
        .command("serve")
        .env("GIFTGENIUS_GRPC", "0")
        .env("GIFTGENIUS_SHOP_NAME", "1984")
        .env("GIFTGENIUS_APP_IMAGE_ORIGINS", "https://a.example.com, https://b.example.com")
        .env("GIFTGENIUS_SHIPPING", "[{ countries = ['CA'], min_days = 1, max_days = 2, cost = 3 }]")
        .env("GIFTGENIUS_ORDERS_DATABASE", "elsewhere.db")
        // Kubernetes sets this for a service named giftgenius-mcp.
        .env("GIFTGENIUS_MCP_PORT", "tcp://127.0.0.1:8080")
        .serving();
    let about = server.client().shop();
    assert_eq!((about.name.as_str(), about.language.as_str()), ("1984", "uk"));
    assert_eq!(about.image_origins, ["https://a.example.com", "https://b.example.com"]);
    assert_eq!(about.shipping_countries, ["CA"]);
    assert!(about.takes_orders && shop.path("elsewhere.db").exists());
}

#[test]
fn paths_in_the_file_are_relative_to_it() {
    let shop = Shop::indexed("");
    std::fs::create_dir(shop.path("etc")).unwrap();
    shop.write("etc/shop.toml", "[orders]");
    let _server = shop.serve_command().args(["--config", "etc/shop.toml"]).serving();
    assert!(shop.path("etc/orders.db").exists());
}
