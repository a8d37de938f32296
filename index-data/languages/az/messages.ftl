# Reasons and advice in Azerbaijani, model-written. en.ftl explains the variables.

capital-i = İ
quoted = «{ $text }»
both = { $first } və { $second }
money = { $amount } { $currency }
reason = { $lead } — { $detail }

## Leads

lead-kind-for = { $purpose } { $kind }
lead-for = { $turn ->
    [0] { $purpose } yaxşı hədiyyə
    [1] { $purpose } hədiyyə ideyası
   *[other] { $purpose } uyğun seçim
}
lead-pinned = { $purpose } mağazanın seçimi
lead-words = { $words } sorğusuna uyğundur
lead-meaning = mənaca { $words } sorğusuna yaxındır
lead-kind-words = { $words } sorğusuna uyğun { $kind }
lead-kind = yaxşı hədiyyə ideyası: { $kind }
lead-plain = ümumi hədiyyə ideyası
lead-same-kind = oxşar seçim: { $kind }
lead-like = təsvirinə görə seçdiyiniz hədiyyəyə bənzəyir

## Details

detail-also = həm də { $purpose } uyğundur
detail-also-words = { $words } sorğusuna da uyğundur
detail-evidence = { $turn ->
    [0] mağaza { $words } qeyd edir
    [1] təsvirində { $words } yazılıb
   *[other] təsvirindəki { $words } qeydinə görə seçilib
}
detail-occasion = { $turn ->
    [0] { $purpose } uyğun hədiyyədir
   *[other] { $purpose } hədiyyə etmək olar
}
detail-ages = { $from }–{ $to } yaş üçündür
detail-ages-from = { $from } yaş və yuxarı üçündür
detail-months = { $from }–{ $to } aylıq uşaqlar üçündür
detail-usual-age = belə şeylər adətən bu yaşda uşaqlara uyğun gəlir
detail-romantic = romantik bir jestdir
detail-sentimental = xatirə qalacaq hədiyyədir
detail-office = iş yoldaşı üçün münasibdir
detail-no-shipping = çatdırılma tələb etmir, gözləməyə ehtiyac yoxdur
detail-under-budget = büdcənizdən { $amount } azdır
detail-cheaper = seçdiyiniz hədiyyədən { $amount } ucuzdur
detail-same-price = qiyməti təxminən eynidir
detail-bestseller = bu mağazanın ən çox satılanlarından biri
detail-bought-together = tez-tez seçdiyiniz hədiyyə ilə birlikdə alınır

## Advice

advice-ignored = Bu mağazada { $words } sorğusuna uyğun heç nə tapılmadı.
advice-uncovered = Bu şərtlərlə { $interests } mövzusunda heç nə yoxdur.
advice-narrow = { $total } hədiyyə uyğun gəlir. Seçimi daraltmaq üçün { $category } kimi bir kateqoriya seçin və ya bunlardan birinə bənzərlərini istəyin.
advice-more = { $total } hədiyyə uyğun gəlir. Bunlardan birinə bənzərlərini istəyin və ya başqalarını görmək üçün bəyənmədiklərinizi çıxarın.
advice-interests = Daha dəqiq təkliflər üçün onun bir-iki hobbisini yazın.
advice-all = Uyğun gələnlərin hamısı bunlardır. Daha çox variant üçün büdcəni genişləndirin və ya başqa maraq sahəsi yazın.
advice-raise-budget = Hələlik heç nə uyğun gəlmir. Büdcəni { $amount } məbləğinə qaldırsanız, variant tapılacaq.
advice-lower-budget = Hələlik heç nə uyğun gəlmir. Qiyməti { $amount } və daha yuxarı olan hədiyyələr var.
advice-related = Mağazada yaxın mövzuda hədiyyələr var: { $interests }.
advice-other-interest = Başqa maraq sahəsi yazın və ya bu insan üçün ümumi təkliflər istəyin.
advice-fewer-conditions = Bütün şərtlərə uyğun heç nə yoxdur. Birini çıxarsanız, nəsə tapılacaq.
advice-nothing = Mağazada belə sorğuya uyğun heç nə yoxdur. Büdcəni dəyişin və şərtləri azaldın.

question = O nəyi sevir: hobbi, idman, sevimli yemək və ya içki? Təxminən neçə yaşı var?
question-interests = O nəyi sevir: hobbi, idman, sevimli yemək və ya içki?
