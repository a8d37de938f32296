# Reasons and advice in German, model-written. ../en/messages.ftl explains the variables.

quoted = „{ $text }“
both = { $first } und { $second }
money = { $amount } { $currency ->
    [EUR] €
   *[other] { $currency }
}
reason = { $lead } – { $detail }

## Leads

lead-kind-for = { $kind } { $purpose }
lead-for = { $turn ->
    [0] eine gute Wahl { $purpose }
    [1] eine Idee { $purpose }
   *[other] etwas { $purpose }
}
lead-pinned = die Empfehlung des Shops { $purpose }
lead-words = passt zu { $words }
lead-meaning = inhaltlich nah an { $words }
lead-kind-words = { $kind }, passend zu { $words }
lead-kind = { $kind }, ein unkompliziertes Geschenk
lead-plain = eine allgemeine Geschenkidee
lead-same-kind = ebenfalls { $kind }
lead-like = der Beschreibung nach ganz ähnlich wie das gewählte Geschenk

## Details

detail-also = auch gut { $purpose }
detail-also-words = passt auch zu { $words }
detail-evidence = { $turn ->
    [0] der Shop erwähnt { $words }
    [1] in der Beschreibung heißt es { $words }
   *[other] ausgewählt, weil die Beschreibung { $words } erwähnt
}
detail-occasion = { $turn ->
    [0] ein passendes Geschenk { $purpose }
   *[other] gut geeignet { $purpose }
}
detail-ages = für { $from } bis { $to } Jahre gedacht
detail-ages-from = Altersempfehlung: ab { $from }
detail-months = für { $from } bis { $to } Monate gedacht
detail-usual-age = so etwas passt zu einem Kind in diesem Alter
detail-romantic = eine romantische Geste
detail-sentimental = eine bleibende Erinnerung
detail-office = im Kollegenkreis eine sichere Wahl
detail-no-shipping = ohne Versand, also sofort da
detail-under-budget = { $amount } unter Ihrem Budget
detail-cheaper = { $amount } günstiger als das gewählte Geschenk
detail-same-price = in derselben Preisklasse
detail-bestseller = ein Bestseller in diesem Shop
detail-bought-together = wird oft zusammen mit dem gewählten Geschenk gekauft

## Advice

advice-ignored = Zu { $words } passt in diesem Shop nichts.
advice-uncovered = Zum Thema { $interests } gibt es nichts, was zu dieser Anfrage passt.
advice-narrow = { $count ->
    [one] { $total } Geschenk passt.
   *[other] { $total } Geschenke passen.
} Wählen Sie zum Eingrenzen eine Kategorie, etwa { $category }, oder fragen Sie nach Ähnlichem zu einem Vorschlag.
advice-more = { $count ->
    [one] { $total } Geschenk passt.
   *[other] { $total } Geschenke passen.
} Fragen Sie nach Ähnlichem zu einem Vorschlag, oder schließen Sie einige aus, um andere zu sehen.
advice-interests = Nennen Sie ein oder zwei Hobbys, dann werden die Ideen persönlicher.
advice-all = Das ist alles, was passt. Mit einem größeren Budget oder einem anderen Interesse findet sich vielleicht mehr.
advice-raise-budget = Noch passt nichts. Mit einem Budget von { $amount } ließe sich etwas finden.
advice-lower-budget = Noch passt nichts. Es gibt Geschenke ab { $amount }.
advice-related = Dieser Shop hat Geschenke zum Thema { $interests }, das geht in eine ähnliche Richtung.
advice-other-interest = Versuchen Sie es mit einem anderen Interesse, oder fragen Sie nach allgemeinen Ideen für diese Person.
advice-fewer-conditions = Nichts erfüllt alle Bedingungen. Mit einer weniger ließe sich etwas finden.
advice-nothing = Dieser Shop hat nichts für eine solche Anfrage. Versuchen Sie es mit einem anderen Budget und weniger Bedingungen.

question = Was mag die Person: ein Hobby, eine Sportart, ein Lieblingsessen oder -getränk? Und wie alt ist sie ungefähr?
question-interests = Was mag die Person: ein Hobby, eine Sportart, ein Lieblingsessen oder -getränk?
