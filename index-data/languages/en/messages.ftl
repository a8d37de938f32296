# Reasons and advice in English. A reason is a lead, a dash and at most one detail.
#
# $purpose is an interest's or occasion's "for" phrase from the taxonomy, $kind a kind's name,
# $words the shopper's or the product's own words in quotes, and $count a number for choosing plurals.
# A kind may be plural ("socks") and of any gender, so no verb or adjective may agree with it.

quoted = “{ $text }”
both = { $first } and { $second }
money = { $amount } { $currency }
reason = { $lead } – { $detail }

## Leads

lead-kind-for = { $kind } { $purpose }
lead-for = { $turn ->
    [0] a good pick { $purpose }
    [1] an idea { $purpose }
   *[other] something { $purpose }
}
lead-pinned = the shop’s own pick { $purpose }
lead-words = matches { $words }
lead-meaning = close in meaning to { $words }
lead-kind-words = { $kind } matching { $words }
lead-kind = { $kind }, an easy gift to give
lead-plain = a general gift idea
lead-same-kind = also { $kind }
lead-like = much like the gift you picked, going by its description

## Details

detail-also = also good { $purpose }
detail-also-words = it also matches { $words }
detail-evidence = { $turn ->
    [0] the shop mentions { $words }
    [1] its listing says { $words }
   *[other] chosen because the listing mentions { $words }
}
detail-occasion = { $turn ->
    [0] a fitting gift { $purpose }
   *[other] a good choice { $purpose }
}
detail-ages = made for ages { $from } to { $to }
detail-ages-from = made for ages { $from } and up
detail-months = made for ages { $from } to { $to } months
detail-usual-age = the kind of thing that suits a child of that age
detail-romantic = a romantic gesture
detail-sentimental = a keepsake to treasure
detail-office = a safe choice for a colleague
detail-no-shipping = nothing to ship, so it arrives at once
detail-under-budget = { $amount } under your budget
detail-cheaper = { $amount } less than the gift you picked
detail-same-price = in the same price range
detail-bestseller = a bestseller in this shop
detail-bought-together = often bought together with the gift you picked

## Advice

advice-ignored = Nothing in this shop matches { $words }.
advice-uncovered = Nothing on the theme of { $interests } fits this request.
advice-narrow = { $count ->
    [one] { $total } gift fits.
   *[other] { $total } gifts fit.
} To narrow them down, pick a category such as { $category }, or ask for more like one of these.
advice-more = { $count ->
    [one] { $total } gift fits.
   *[other] { $total } gifts fit.
} Ask for more like one of these, or rule some out to see others.
advice-interests = Name a hobby or two for more personal ideas.
advice-all = That is everything that fits. A wider budget or another interest may find more.
advice-raise-budget = Nothing fits yet. Raising the budget to { $amount } would find something.
advice-lower-budget = Nothing fits yet. There are gifts from { $amount }.
advice-related = This shop has gifts for { $interests }, which is close.
advice-other-interest = Try another interest, or ask for general ideas for this person.
advice-fewer-conditions = Nothing meets every condition. Dropping one would find something.
advice-nothing = This shop has nothing for such a request. Try a different budget and fewer conditions.

question = What do they enjoy: a hobby, a sport, a favourite food or drink? And about how old are they?
question-interests = What do they enjoy: a hobby, a sport, a favourite food or drink?
# Only English has this one.
question-language = I can’t read that language yet. Could you say in English who the gift is for, and what they enjoy?
