//! What one row of an export of orders says, whichever platform wrote it.

use crate::value::{holds, is_any, price, squash};

pub(super) const COLUMNS: [&str; 18] = [
    "ordernumber|orderno|order|orderid|ordername|orderreference|orderref|salesorder|incrementid|invoiceno|invoicenumber|\
    invoice|invoiceid|receiptnumber|receiptno|receiptid|receipt|transactionid|transaction|amazonorderid|bestellnummer|\
    bestellung|numérodecommande|commande|númerodepedido|pedido|numerzamówienia|zamówienie|номерзамовлення|замовлення|\
    номерзаказа|заказ|sifarişnömrəsi|sifariş",
    "name",
    "id",
    "createdat|orderdate|invoicedate|date|datecreated|dateofsale|saledate|purchasedate|orderedat|created|datetime|\
    transactiondate|timestamp|day|paidat|paiddate|bestelldatum|datum|datedecommande|fechadelpedido|fecha|\
    datazamówienia|data|датазамовлення|датазаказа|дата|tarix",
    "variantid|variationid|itemvariationid",
    "productid|itemproductid|giftid|itemid|listingid|handle|producthandle",
    "lineitemsku|sku|itemsku|productsku|variantsku|stockcode|productcode|itemcode|itemnumber|article|code|\
    artikelnummer|ugs|référence|referencia|kodproduktu|артикул|кодтовару|кодтовара|məhsulkodu",
    "lineitemname",
    "productname|producttitle|itemname|itemtitle|product|item|title|products|items|description|produktname|produkt|\
    artikel|produit|produits|producto|productos|produkty|товар|товари|товары|назватовару|названиетовара|məhsul",
    "lineitemquantity|quantityrefund|quantity|qty|itemquantity|itemqty|productquantity|qtyordered|quantityordered|\
    quantitypurchased|netquantity|units|menge|anzahl|quantité|cantidad|ilość|кількість|количество|miqdar|say",
    "refundedquantity|quantityrefunded|qtyrefunded|itemrefundedqty|refundedqty|returnedquantity",
    "financialstatus|paymentstatus",
    "orderstatus|status|bestellstatus|statut|état|estado|statuszamówienia|статусзамовлення|статусзаказа|статус",
    "cancelledat|canceledat|cancellationdate|cancelled|canceled",
    "lineitemfulfillmentstatus|itemstatus|linestatus",
    "email|customeremail|billingemail|emailbilling|buyeremail|emailaddress",
    "customerid|customernumber|customerno|buyerid|clientid|customeruserid|customer|buyer|client",
    "netsales|itemssold",
];

pub(super) const NEEDS: &str = "it needs a row for each product of an order, with columns for the order (Order), \
    the product (SKU, Product ID or Product), the quantity (Quantity) and the date (Date)";

const VOID: &str = "cancel|refund|void|fail|restock|return|trash|declin|reject|storn|erstatt|fehlgeschl|annul|rembours|\
    échou|reembols|fallid|anul|zwró|zwrot|nieudan|скасов|поверн|відмін|отмен|возвра|ləğv";
const IN_PART: &str = "partial|partly|teil|partiel|parcial|częśc|частк|частич";
const UNPAID: &str = "pending|wcpending|pendingpayment|unpaid|notpaid|onhold|wconhold|authorized|awaitingpayment|expired|draft|checkoutdraft|\
    wccheckoutdraft|autodraft";
/// What tills write where they do not know the buyer.
const NOBODY: &str =
    "|0|00|na|nan|null|none|unknown|guest|anonymous|walkin|walkincustomer|cash|cashcustomer|retail|gast";

/// How a row names its product. Any may be blank.
#[derive(Clone, Copy, Default)]
pub struct Named<'a> {
    /// The variant's id, the product's and the SKU.
    pub codes: [&'a str; 3],
    /// Its title, perhaps with a variant's, or else one of its codes.
    pub name: &'a str,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Sold,
    Unpaid,
    Void,
}

fn status(cell: &str) -> Status {
    match squash(cell) {
        word if holds(&word, VOID) && !holds(&word, IN_PART) => Status::Void,
        word if is_any(&word, UNPAID) => Status::Unpaid,
        _ => Status::Sold,
    }
}

/// Which columns a table has.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    has_number: bool,
    /// Its `Name` is the order's, and its `Id` is what refunds know the order by.
    is_shopify: bool,
    /// With none, one cell lists an order's products, as in WooCommerce's analytics.
    has_quantity: bool,
}

pub(super) struct Line<'a> {
    pub(super) number: &'a str,
    pub(super) platform_id: &'a str,
    pub(super) date: &'a str,
    pub(super) buyer: Option<String>,
    pub(super) status: Status,
    pub(super) products: Result<Vec<(Named<'a>, i32)>, String>,
}

/// `2× Mug, large, 1× Teapot`
fn listed(cell: &str) -> Option<Vec<(Named<'_>, i32)>> {
    let mut parts = cell.split('×');
    let (mut quantity, mut products, mut start) =
        (parts.next()?.trim().trim_start_matches('\'').parse().ok()?, Vec::new(), cell.find('×')?);
    for (sign, _) in cell.match_indices('×').skip(1) {
        let next = cell[start..sign].rsplit_once(',').and_then(|(name, next)| Some((name, next.trim().parse().ok()?)));
        if let Some((name, next)) = next {
            products.push((name, std::mem::replace(&mut quantity, next)));
            start = sign;
        }
    }
    products.push((&cell[start..], quantity));
    let named = |name| Named { name: str::trim_start_matches(name, '×').trim(), ..Named::default() };
    Some(products.into_iter().map(|(name, quantity)| (named(name), quantity)).collect())
}

/// What is sold by weight counts as one.
fn quantity(cell: &str) -> Option<i32> {
    let cell =
        cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map_or(cell.into(), |rest| format!("-{rest}"));
    let count = price::count(&cell)
        .map(|count| count as f64)
        .filter(|count| *count != 0.0)
        .or_else(|| price::fraction(&cell))?;
    Some((count.abs().ceil().min(1e6) * count.signum()) as i32)
}

impl Layout {
    pub(super) fn of(present: [bool; COLUMNS.len()]) -> Result<Self, String> {
        let [number, name, id, date, variant, product, sku, line_name, title, quantity, ..] = present;
        let has_product = variant || product || sku || line_name || title || name;
        let missing = [
            ("order", number || id || (name && line_name)),
            ("product", has_product),
            ("quantity", quantity || title),
            ("date", date),
        ];
        let missing: Vec<&str> = missing.into_iter().filter(|(_, is_there)| !is_there).map(|(what, _)| what).collect();
        match missing.as_slice() {
            [] => Ok(Self { has_number: number, is_shopify: name && line_name, has_quantity: quantity }),
            _ => Err(format!("it holds no orders, since no column gives the {}; {NEEDS}", missing.join(" or the "))),
        }
    }

    pub(super) fn read(self, cells: [&str; COLUMNS.len()]) -> Line<'_> {
        let [number, name, id, date, variant, product, sku, line_name, title, count, refunded, rest @ ..] = cells;
        let [payment, order_status, cancelled, line_status, email, customer, net] = rest;
        let (number, platform_id, name) = match self {
            Self { is_shopify: true, .. } => (name, id, line_name),
            Self { has_number, .. } => {
                let name = [line_name, title, name].into_iter().find(|name| !name.is_empty()).unwrap_or_default();
                (if has_number { number } else { id }, "", name)
            }
        };
        let named = Named { codes: [variant, product, sku], name };
        let products = match quantity(count) {
            _ if status(line_status) == Status::Void => Ok(Vec::new()),
            _ if named.codes.iter().chain([&name]).all(|cell| cell.is_empty()) => Ok(Vec::new()),
            // A refund's row lists its order's products again, beside those that came back.
            _ if !self.has_quantity && net.trim_start_matches('\'').starts_with('-') => {
                Ok(listed(title).into_iter().flatten().filter(|(_, quantity)| *quantity < 0).collect())
            }
            _ if !self.has_quantity => listed(title).ok_or_else(|| "no column gives the quantity".to_owned()),
            Some(count) => Ok(vec![(named, count - quantity(refunded).unwrap_or(0).abs().min(count.max(0)))]),
            None => Err(format!("the quantity {:?} is not a number", giftgenius_catalog::clip(count, 20))),
        };
        let is_cancelled = !is_any(&squash(cancelled), "|0|no|n|false|null|nan|na|none");
        let statuses = [status(payment), status(order_status), if is_cancelled { Status::Void } else { Status::Sold }];
        Line {
            number,
            platform_id,
            date,
            buyer: [email, customer].into_iter().map(squash).find(|buyer| !is_any(buyer, NOBODY)),
            status: statuses.into_iter().fold(Status::Sold, Ord::max),
            products,
        }
    }
}
