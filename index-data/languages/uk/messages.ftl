# Reasons and advice in Ukrainian, model-written. en.ftl explains the variables.

quoted = «{ $text }»
both = { $first } та { $second }
money = { $amount } { $currency }
reason = { $lead } — { $detail }

## Leads

lead-kind-for = { $kind } { $purpose }
lead-for = { $turn ->
    [0] вдалий подарунок { $purpose }
    [1] гарна ідея { $purpose }
   *[other] подарунок { $purpose }
}
lead-pinned = вибір магазину { $purpose }
lead-words = відповідає запиту { $words }
lead-meaning = за змістом близько до запиту { $words }
lead-kind-words = { $kind } за запитом { $words }
lead-kind = гарна ідея для подарунка: { $kind }
lead-plain = загальна ідея для подарунка
lead-same-kind = теж { $kind }
lead-like = за описом нагадує обраний подарунок

## Details

detail-also = а також { $purpose }
detail-also-words = також відповідає запиту { $words }
detail-evidence = { $turn ->
    [0] магазин згадує { $words }
    [1] в описі є { $words }
   *[other] про це свідчить опис: { $words }
}
detail-occasion = { $turn ->
    [0] доречний подарунок { $purpose }
   *[other] можна подарувати { $purpose }
}
detail-ages = для дітей { $from }–{ $to } років
detail-ages-from = вік: { $from }+
detail-months = для малюків { $from }–{ $to } міс.
detail-usual-age = такі речі зазвичай підходять дітям цього віку
detail-romantic = романтичний жест
detail-sentimental = подарунок на згадку
detail-office = доречний подарунок для колеги
detail-no-shipping = доставка не потрібна, тож чекати не доведеться
detail-under-budget = на { $amount } менше за ваш бюджет
detail-cheaper = на { $amount } дешевше за обраний подарунок
detail-same-price = приблизно за ту саму ціну
detail-bestseller = хіт продажів цього магазину
detail-bought-together = часто купують разом з обраним подарунком

## Advice

advice-ignored = У цьому магазині нічого не знайшлося за запитом { $words }.
advice-uncovered = За цих умов нічого немає на тему { $interests }.
advice-narrow = { $count ->
    [one] Підходить { $total } подарунок.
    [few] Підходять { $total } подарунки.
   *[other] Підходить { $total } подарунків.
} Щоб звузити вибір, оберіть категорію, наприклад { $category }, або попросіть щось схоже на один із цих подарунків.
advice-more = { $count ->
    [one] Підходить { $total } подарунок.
    [few] Підходять { $total } подарунки.
   *[other] Підходить { $total } подарунків.
} Попросіть щось схоже на один із цих подарунків або відкиньте зайві, щоб побачити інші.
advice-interests = Назвіть одне-два захоплення, щоб отримати точніші поради.
advice-all = Це все, що підходить. Щоб побачити більше, розширте бюджет або назвіть інше захоплення.
advice-raise-budget = Поки нічого не підходить. Варіанти з’являться, якщо збільшити бюджет до { $amount }.
advice-lower-budget = Поки нічого не підходить. Є подарунки від { $amount }.
advice-related = У магазині є подарунки на близьку тему: { $interests }.
advice-other-interest = Спробуйте інше захоплення або попросіть загальні ідеї для цієї людини.
advice-fewer-conditions = Немає подарунка, який відповідав би всім умовам. Якщо прибрати одну, щось знайдеться.
advice-nothing = На такий запит у магазині нічого немає. Спробуйте змінити бюджет і прибрати частину умов.

question = Чим ця людина захоплюється: хобі, спорт, улюблена їжа чи напій? І скільки їй приблизно років?
question-interests = Чим ця людина захоплюється: хобі, спорт, улюблена їжа чи напій?
