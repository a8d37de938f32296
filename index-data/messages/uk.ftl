# Reasons and advice in Ukrainian, model-written. en.ftl explains the variables.

quoted = «{ $text }»
both = { $first } і { $second }
reason = { $lead } — { $detail }

## Leads

lead-kind-for = { $kind } { $purpose }
lead-for = { $turn ->
    [0] вдалий вибір { $purpose }
    [1] ідея { $purpose }
   *[other] подарунок { $purpose }
}
lead-related = не зовсім { $asked }, але близько: { $lead }
lead-words = відповідає запиту { $words }
lead-meaning = за змістом близько до запиту { $words }
lead-kind-words = { $kind } за запитом { $words }
lead-kind = { $kind } як гарний подарунок
lead-plain = відповідає вашим умовам
lead-same-kind = теж { $kind }
lead-like = за описом схоже на обраний подарунок

## Details

detail-also = підійде також { $purpose }
detail-also-words = відповідає й запиту { $words }
detail-evidence = { $turn ->
    [0] крамниця описує це словами { $words }
    [1] в описі товару є { $words }
   *[other] обрано через { $words } в описі товару
}
detail-occasion = { $turn ->
    [0] доречно { $purpose }
   *[other] добре пасує { $purpose }
}
detail-ages = для віку { $from }–{ $to } р.
detail-ages-from = для віку від { $from } р.
detail-months = для віку { $from }–{ $to } міс.
detail-usual-age = таке зазвичай подобається дітям цього віку
detail-romantic = романтичний жест
detail-sentimental = залишиться на згадку
detail-office = доречно для колеги
detail-no-shipping = не потребує доставки, тож надійде одразу
detail-under-budget = на { $amount } менше за ваш бюджет
detail-cheaper = на { $amount } дешевше за обраний подарунок
detail-same-price = приблизно за ту саму ціну

## Advice

advice-ignored = У цій крамниці нічого не знайшлося за запитом { $words }.
advice-uncovered = За цих умов нічого немає на тему { $interests }.
advice-narrow = { $count ->
    [one] Підходить { $total } подарунок.
    [few] Підходять { $total } подарунки.
   *[other] Підходить { $total } подарунків.
} Щоб звузити вибір, оберіть категорію, наприклад { $category }, або попросіть схожі на котрийсь із цих.
advice-more = { $count ->
    [one] Підходить { $total } подарунок.
    [few] Підходять { $total } подарунки.
   *[other] Підходить { $total } подарунків.
} Попросіть схожі на котрийсь із цих або відхиліть зайве, щоб побачити інші.
advice-interests = Назвіть одне-два захоплення, і поради стануть особистішими.
advice-all = Це все, що підходить. Ширший бюджет або інше захоплення можуть дати більше.
advice-raise-budget = Поки нічого не підходить. Вибір з’явиться з бюджетом до { $amount }.
advice-lower-budget = Поки нічого не підходить. Є подарунки від { $amount }.
advice-other-interest = Спробуйте інше захоплення або попросіть загальні ідеї для цієї людини.
advice-fewer-conditions = Усім умовам одразу не відповідає ніщо. Якщо прибрати одну, щось знайдеться.
advice-nothing = На такий запит у крамниці нічого немає. Спробуйте інший бюджет і водночас менше умов.

question = Чим ця людина захоплюється: хобі, спорт, улюблена їжа чи напій? І скільки їй приблизно років?
question-interests = Чим ця людина захоплюється: хобі, спорт, улюблена їжа чи напій?
