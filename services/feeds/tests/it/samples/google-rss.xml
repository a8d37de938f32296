<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">
  <channel>
    <title>Example Gifts</title>
    <link>https://shop.example.com</link>
    <item>
      <g:id>boots-24</g:id>
      <g:item_group_id>boots</g:item_group_id>
      <title>Puddle Boots</title>
      <description><![CDATA[<p>Rubber boots with frog eyes &amp; handles.</p>]]></description>
      <link>https://shop.example.com/p/boots</link>
      <g:image_link>https://shop.example.com/i/boots.jpg</g:image_link>
      <g:price>28.00 USD</g:price>
      <g:sale_price>21.00 USD</g:sale_price>
      <g:sale_price_effective_date>2030-11-20T09:00-0500/2030-12-24T18:00-0500</g:sale_price_effective_date>
      <g:availability>in_stock</g:availability>
      <g:product_type>Shoes &gt; Boots</g:product_type>
      <g:google_product_category>187</g:google_product_category>
      <g:age_group>toddler</g:age_group>
      <g:size>24</g:size>
    </item>
    <item>
      <g:id>boots-26</g:id>
      <g:item_group_id>boots</g:item_group_id>
      <title>Puddle Boots</title>
      <link>https://shop.example.com/p/boots?size=26&amp;from=feed</link>
      <g:price>30.00 USD</g:price>
      <g:availability>out of stock</g:availability>
      <g:age_group>toddler</g:age_group>
      <g:size>26</g:size>
    </item>
    <item>
      <g:id>0450</g:id>
      <g:title>Café Racer Jacket</g:title>
      <g:link>https://shop.example.com/p/0450</g:link>
      <g:shipping><g:country>US</g:country><g:price>6.50 USD</g:price></g:shipping>
      <g:price>1180.00 USD</g:price>
      <g:availability>preorder</g:availability>
      <g:brand>Tarmac</g:brand>
      <g:gender>male</g:gender>
    </item>
    <item>
      <g:id>kite</g:id>
      <title>Box Kite</title>
      <link>https://shop.example.com/p/kite</link>
      <g:price>19.95 USD</g:price>
      <g:availability>in stock</g:availability>
    </item>
  </channel>
</rss>
