//! What the report says about rows that cannot be used.

use giftgenius_feeds::Cause;

use crate::support::read;

#[test]
fn each_problem_has_its_cause_and_the_files_own_line() {
    let catalog = read(
        "id,title,price,stock,url\n\
         a,\"Mug\nin blue\",10,,\n\
         \n\
         ,Jug,10,,\n\
         b,,10,,\n\
         c,Cup,0,,\n\
         d,Pot,ask us,,\n\
         e,Pan,10,plenty,\n\
         f,Tray,12,,javascript:void(0)\n\
         f,Bowl,14,,\n",
    );
    assert_eq!(catalog.offers(), ["a: 10.00 USD", "f: 12.00 USD"]);
    assert_eq!(
        catalog.problems(),
        [
            (5, Cause::MissingId),
            (6, Cause::MissingTitle),
            (7, Cause::MissingPrice),
            (8, Cause::BadPrice),
            (9, Cause::BadValue),
            (10, Cause::BadLink),
            (11, Cause::DuplicateId),
        ]
    );
    let report = catalog.report;
    assert_eq!((report.products, report.indexed, report.skipped, report.without_link), (8, 2, 6, 2));
}

#[test]
fn a_bad_variant_costs_only_itself() {
    let catalog = read("id,group_id,title,price\ns,tee,Tee,10\nmug,,Mug,5\nm,tee,Tee,free\nl,tee,Tee,12\n");
    assert_eq!(catalog.offers(), ["s: 10.00 USD", "l: 12.00 USD", "mug: 5.00 USD"]);
    assert_eq!(catalog.problems(), [(4, Cause::BadPrice)]);
}

#[test]
fn a_common_cause_is_counted_in_full_and_listed_in_part() {
    let titled = |id| (0..5).map(|number| format!("cup-{id}-{number},Cup,10\n")).collect::<String>();
    let rows: Vec<String> = (0..1_200).map(|id| format!("{id},,10\n{}", titled(id))).collect();
    let report = read(format!("id,title,price\nmug,Mug,10\njug,Jug,0\n{}", rows.concat())).report;
    let causes: Vec<(Cause, u64)> = report.causes.iter().map(|summary| (summary.cause, summary.count)).collect();
    assert_eq!(causes, [(Cause::MissingTitle, 1_200), (Cause::MissingPrice, 1)]);
    assert_eq!(report.examples(Cause::MissingTitle).count(), 1_000);
}
