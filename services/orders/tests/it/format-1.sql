-- An SQLite database as the first release wrote it. Every later release must open it whole.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE giftgenius_format (format BIGINT PRIMARY KEY);
INSERT INTO giftgenius_format VALUES(1);
CREATE TABLE orders (
        id TEXT PRIMARY KEY,
        status TEXT NOT NULL,
        lines TEXT NOT NULL,
        total TEXT NOT NULL,
        currency TEXT NOT NULL,
        checkout_url TEXT NOT NULL,
        delivery_email TEXT NOT NULL,
        message TEXT NOT NULL,
        created_at BIGINT NOT NULL,
        updated_at BIGINT NOT NULL
    );
INSERT INTO orders VALUES('ord_b6d18b2d2c53a6fbd71a3292','awaiting_payment','[{"giftId":"mug","variantId":"102","title":"Enamel Coffee Mug (Red)","quantity":2,"unitPrice":{"amount":"14","currency":"USD"}}]','28','USD','https://shop.example.com/cart/102:2?attributes%5Bgiftgenius_order%5D=ord_b6d18b2d2c53a6fbd71a3292','','',1798249977648431,1798249977648431);
INSERT INTO orders VALUES('ord_a24236e0d8865cfa3a6b68cf','paid','[{"giftId":"course","variantId":"course","title":"Online Chess Course","quantity":1,"unitPrice":{"amount":"40","currency":"USD"}}]','40','USD','','recipient@example.com','З днем народження!',1798249977659462,1798249977684327);
INSERT INTO orders VALUES('ord_933a08c7449348e55be13bb7','cancelled','[{"giftId":"scarf","variantId":"scarf","title":"Вовняний шарф","quantity":1,"unitPrice":{"amount":"24","currency":"EUR"}}]','24','EUR','','','',1798249977662399,1798249977701730);
INSERT INTO orders VALUES('ord_4a5d23f0e063e65ff9207ba8','awaiting_payment','[{"giftId":"ball","variantId":"ball","title":"Soccer Ball","quantity":1,"unitPrice":{"amount":"20","currency":"USD"}}]','20','USD','','','',1798249977664664,1798249977664664);
CREATE TABLE attempts (
        claim TEXT PRIMARY KEY,
        fingerprint TEXT NOT NULL,
        order_id TEXT NOT NULL,
        expires_at BIGINT NOT NULL
    );
INSERT INTO attempts VALUES('wLzXdqCDiiBhnux5o9lNDznUOFUaymPYg3Fptn6XYY8','oQyPUGsNIvBiKGyFKnh3f3VV6hHUlIm1Syo1GLh-1DA','ord_b6d18b2d2c53a6fbd71a3292',253402207200999999);
INSERT INTO attempts VALUES('5YHaiQIKwTJEmy-msWc4UBtK60lWv5oBwE9tkDVH3Q4','y62i9PFeHZP15DB6Vlh2xFnLRzruZK5SbyicMkJ5C5E','ord_a24236e0d8865cfa3a6b68cf',253402207200999999);
INSERT INTO attempts VALUES('dc-CedMxauENlKQYUqnukkjwToBm9sZltTkSH9jxVXA','dYsVr6aKH6GN9QQGexjY5y7PZmPdSF7zunX5HfUUpRQ','ord_933a08c7449348e55be13bb7',1798250577662399);
INSERT INTO attempts VALUES('J-eQ-tdJS8azTGxilbDsa2nPn9lkVDQoROLv4tGX2pc','RPCId-gVVOiLz7FiDVt_wrl39RP0AqMXnbd5slIxTHI','ord_4a5d23f0e063e65ff9207ba8',1798250577664664);
CREATE TABLE webhooks (
        id TEXT PRIMARY KEY,
        order_id TEXT NOT NULL,
        status TEXT NOT NULL,
        happened_at BIGINT NOT NULL,
        tries BIGINT NOT NULL,
        due_at BIGINT NOT NULL
    );
CREATE INDEX orders_by_time ON orders (created_at, id);
CREATE INDEX orders_by_status ON orders (status, created_at, id);
CREATE INDEX orders_with_personal_data ON orders (created_at) WHERE delivery_email <> '' OR message <> '';
CREATE INDEX attempts_by_expiry ON attempts (expires_at);
CREATE INDEX webhooks_by_due ON webhooks (due_at);
COMMIT;
