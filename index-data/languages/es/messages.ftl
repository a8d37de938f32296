# Reasons and advice in Spanish, model-written. The English file explains the variables.

quoted = «{ $text }»
both = { $first } y { $second }
money = { $amount } { $currency ->
    [EUR] €
   *[other] { $currency }
}
reason = { $lead } – { $detail }

## Leads

lead-kind-for = { $kind } { $purpose }
lead-for = { $turn ->
    [0] una buena opción { $purpose }
    [1] una idea { $purpose }
   *[other] algo { $purpose }
}
lead-pinned = la recomendación de la tienda { $purpose }
lead-words = coincide con { $words }
lead-meaning = tiene relación con { $words }
lead-kind-words = { $kind } para tu búsqueda de { $words }
lead-kind = { $kind }, un regalo con el que es fácil acertar
lead-plain = una idea de regalo general
lead-same-kind = también { $kind }
lead-like = por su descripción, se parece mucho al regalo que elegiste

## Details

detail-also = también va bien { $purpose }
detail-also-words = también coincide con { $words }
detail-evidence = { $turn ->
    [0] la tienda menciona { $words }
    [1] su ficha dice { $words }
   *[other] lo elegimos porque la ficha menciona { $words }
}
detail-occasion = { $turn ->
    [0] un regalo apropiado { $purpose }
   *[other] una buena elección { $purpose }
}
detail-ages = para edades de { $from } a { $to } años
detail-ages-from = edad recomendada: { $from }+
detail-months = para bebés de { $from } a { $to } meses
detail-usual-age = el tipo de regalo que suele gustar a esa edad
detail-romantic = un detalle romántico
detail-sentimental = un recuerdo para guardar
detail-office = un acierto seguro para alguien del trabajo
detail-no-shipping = no necesita envío, así que llega al instante
detail-under-budget = { $amount } por debajo de tu presupuesto
detail-cheaper = { $amount } menos que el regalo que elegiste
detail-same-price = en el mismo rango de precios
detail-bestseller = de lo más vendido en esta tienda
detail-bought-together = se suele comprar junto con el regalo que elegiste

## Advice

advice-ignored = En esta tienda no hay nada que coincida con { $words }.
advice-uncovered = No hay nada sobre { $interests } que encaje con esta búsqueda.
advice-narrow = { $count ->
    [one] Hay { $total } regalo que encaja.
   *[other] Hay { $total } regalos que encajan.
} Para afinar, elige una categoría como { $category } o pide más ideas parecidas a una de estas.
advice-more = { $count ->
    [one] Hay { $total } regalo que encaja.
   *[other] Hay { $total } regalos que encajan.
} Pide más ideas parecidas a una de estas o descarta algunas para ver otras.
advice-interests = Menciona una o dos aficiones para recibir ideas más personales.
advice-all = Esto es todo lo que encaja. Con un presupuesto más amplio u otro interés podría haber más.
advice-raise-budget = Por ahora no encaja nada. Si subes el presupuesto a { $amount }, habrá opciones.
advice-lower-budget = Por ahora no encaja nada. Hay regalos desde { $amount }.
advice-related = Esta tienda tiene regalos de temática parecida: { $interests }.
advice-other-interest = Prueba con otro interés o pide ideas generales para esta persona.
advice-fewer-conditions = Nada cumple todas las condiciones. Si quitas una, habrá opciones.
advice-nothing = Esta tienda no tiene nada para esa búsqueda. Prueba con otro presupuesto y menos condiciones.

question = ¿Qué le gusta: alguna afición, un deporte, una comida o bebida favorita? ¿Y qué edad tiene, más o menos?
question-interests = ¿Qué le gusta: alguna afición, un deporte, una comida o bebida favorita?
