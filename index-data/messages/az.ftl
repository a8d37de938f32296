# Reasons and advice in Azerbaijani, model-written. en.ftl explains the variables.

quoted = «{ $text }»
both = { $first } və { $second }
reason = { $lead } — { $detail }

## Leads

lead-kind-for = { $purpose } { $kind }
lead-for = { $turn ->
    [0] { $purpose } yaxşı seçim
    [1] { $purpose } bir ideya
   *[other] { $purpose } hədiyyə
}
lead-related = tam { $asked } deyil, amma yaxındır: { $lead }
lead-words = { $words } sorğusuna uyğundur
lead-meaning = mənaca { $words } sorğusuna yaxındır
lead-kind-words = { $words } sorğusuna uyğun { $kind }
lead-kind = hədiyyə üçün yaxşı olan { $kind }
lead-plain = şərtlərinizə uyğundur
lead-same-kind = bu da { $kind }
lead-like = təsvirinə görə seçdiyiniz hədiyyəyə bənzəyir

## Details

detail-also = həm də { $purpose } uyğundur
detail-also-words = { $words } sorğusuna da uyğundur
detail-evidence = { $turn ->
    [0] mağaza onu { $words } kimi təsvir edir
    [1] təsvirində { $words } qeyd olunub
   *[other] təsvirində { $words } olduğu üçün seçilib
}
detail-occasion = { $turn ->
    [0] { $purpose } münasibdir
   *[other] { $purpose } yaxşı yaraşır
}
detail-ages = { $from }–{ $to } yaş üçündür
detail-ages-from = { $from } yaş və yuxarı üçündür
detail-months = { $from }–{ $to } aylıq uşaqlar üçündür
detail-usual-age = bu yaşda uşaqlar belə şeyləri adətən sevirlər
detail-romantic = romantik bir jestdir
detail-sentimental = xatirə kimi qalar
detail-office = iş yoldaşı üçün münasibdir
detail-no-shipping = çatdırılma tələb etmir, dərhal gəlir
detail-under-budget = büdcənizdən { $amount } azdır
detail-cheaper = seçdiyiniz hədiyyədən { $amount } ucuzdur
detail-same-price = qiyməti təxminən eynidir

## Advice

advice-ignored = Bu mağazada { $words } sorğusuna uyğun heç nə tapılmadı.
advice-uncovered = Bu şərtlərlə { $interests } mövzusunda heç nə yoxdur.
advice-narrow = { $total } hədiyyə uyğun gəlir. Seçimi daraltmaq üçün { $category } kimi bir kateqoriya seçin və ya bunlardan birinə bənzərlərini istəyin.
advice-more = { $total } hədiyyə uyğun gəlir. Bunlardan birinə bənzərlərini istəyin və ya başqalarını görmək üçün bəyənmədiklərinizi çıxarın.
advice-interests = Daha şəxsi təkliflər üçün bir-iki marağını deyin.
advice-all = Uyğun gələnlərin hamısı bunlardır. Daha geniş büdcə və ya başqa maraq daha çox nəticə verə bilər.
advice-raise-budget = Hələlik heç nə uyğun gəlmir. Büdcə { $amount } olsa, seçim olacaq.
advice-lower-budget = Hələlik heç nə uyğun gəlmir. Ən az { $amount } qiymətinə razı olsanız, seçim olacaq.
advice-other-interest = Başqa bir maraq yazın və ya bu insan üçün ümumi təkliflər istəyin.
advice-fewer-conditions = Bütün şərtlərə uyğun heç nə yoxdur. Birini çıxarsanız, nəsə tapılacaq.
advice-nothing = Mağazada belə sorğuya uyğun heç nə yoxdur. Başqa büdcə və daha az şərtlə yoxlayın.

question = O nəyi sevir: hobbi, idman, sevimli yemək və ya içki? Təxminən neçə yaşı var?
question-interests = O nəyi sevir: hobbi, idman, sevimli yemək və ya içki?
