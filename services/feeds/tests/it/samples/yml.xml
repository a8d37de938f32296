<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE yml_catalog SYSTEM "shops.dtd">
<yml_catalog date="2025-03-01 10:00">
  <shop>
    <name>Крамниця</name>
    <currencies><currency id="UAH" rate="1"/></currencies>
    <categories>
      <category id="1">Дітям</category>
      <category id="2" parentId="1">Піжами</category>
      <category id="3">Посуд</category>
    </categories>
    <offers>
      <offer id="0101" group_id="10" available="true">
        <name>Пижама с ежами</name>
        <name_ua>Піжама з їжаками</name_ua>
        <description_ua><![CDATA[<p>М'яка бавовна.</p><ul><li>Дві кишені</li></ul>]]></description_ua>
        <url>https://shop.example.com/p/10</url>
        <picture>https://shop.example.com/i/10.jpg</picture>
        <price>640</price>
        <oldprice>800</oldprice>
        <currencyId>UAH</currencyId>
        <categoryId>2</categoryId>
        <vendor>Сонько</vendor>
        <stock_quantity>5</stock_quantity>
        <param name="Розмір">104</param>
        <param name="Стать дитини">Для дівчаток</param>
        <param name="Дитячий вік">3 роки;4 роки</param>
      </offer>
      <offer id="0102" group_id="10" available="false">
        <name_ua>Піжама з їжаками</name_ua>
        <price>680</price>
        <currencyId>UAH</currencyId>
        <categoryId>2</categoryId>
        <param name="Розмір">116</param>
        <param name="Дитячий вік">5 років;6 років</param>
      </offer>
      <offer id="Г-7 синій" available="true">
        <name>Глечик «Хвиля»</name>
        <price>1250.50</price>
        <price_promo>1100</price_promo>
        <currencyId>UAH</currencyId>
        <categoryId>3</categoryId>
        <vendor>Без бренду</vendor>
      </offer>
      <offer id="30">
        <name_ua>Дерев'яна сопілка</name_ua>
        <price>310</price>
        <currencyId>UAH</currencyId>
        <quantity_in_stock>0</quantity_in_stock>
      </offer>
    </offers>
  </shop>
</yml_catalog>
