<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0">
  <title>Example Gifts</title>
  <link rel="self" href="https://shop.example.com/feed.xml"/>
  <entry>
    <id>tag:shop.example.com,2025:1</id>
    <g:id>pen-fine</g:id>
    <g:item_group_id>pen</g:item_group_id>
    <title>Marbled Fountain Pen</title>
    <summary>Steel nib &amp; a converter.</summary>
    <link href="https://shop.example.com/p/pen"/>
    <g:price>54.00 USD</g:price>
    <g:sale_price>45.00 USD</g:sale_price>
    <g:availability>in stock</g:availability>
    <g:color>Teal</g:color>
  </entry>
  <entry>
    <g:id>pen-bold</g:id>
    <g:item_group_id>pen</g:item_group_id>
    <title>Marbled Fountain Pen</title>
    <link href="https://shop.example.com/p/pen"/>
    <g:price>56.00 USD</g:price>
    <g:availability>backorder</g:availability>
    <g:color>Amber</g:color>
  </entry>
  <entry>
    <g:id>rattle</g:id>
    <g:title>Bébé Rattle</g:title>
    <g:description>Maple, oiled.</g:description>
    <g:link>https://shop.example.com/p/rattle</g:link>
    <g:image_link>https://shop.example.com/i/rattle.jpg</g:image_link>
    <g:price>12.50 USD</g:price>
    <g:availability>in_stock</g:availability>
    <g:google_product_category>Baby &gt; Rattles</g:google_product_category>
    <g:age_group>infant</g:age_group>
  </entry>
  <entry>
    <g:id>brooch</g:id>
    <g:title>Wren Brooch</g:title>
    <g:link>https://shop.example.com/p/brooch</g:link>
    <g:price>33.00 USD</g:price>
    <g:availability>out_of_stock</g:availability>
    <g:gender>female</g:gender>
  </entry>
</feed>
