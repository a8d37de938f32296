# Reasons and advice in Polish, model-written. The English file explains the variables.

quoted = „{ $text }”
both = { $first } i { $second }
money = { $amount } { $currency ->
    [PLN] zł
    [EUR] €
   *[other] { $currency }
}
reason = { $lead } – { $detail }

## Leads

lead-kind-for = { $kind } { $purpose }
lead-for = { $turn ->
    [0] dobry wybór { $purpose }
    [1] pomysł na prezent { $purpose }
   *[other] coś { $purpose }
}
lead-pinned = propozycja sklepu { $purpose }
lead-words = pasuje do zapytania { $words }
lead-meaning = coś zbliżonego do zapytania { $words }
lead-kind-words = { $kind } w odpowiedzi na zapytanie { $words }
lead-kind = { $kind }, czyli prosty pomysł na prezent
lead-plain = uniwersalny pomysł na prezent
lead-same-kind = również { $kind }
lead-like = z opisu przypomina wybrany prezent

## Details

detail-also = a także { $purpose }
detail-also-words = pasuje też do zapytania { $words }
detail-evidence = { $turn ->
    [0] sklep pisze: { $words }
    [1] w opisie czytamy: { $words }
   *[other] wskazuje na to opis: { $words }
}
detail-occasion = { $turn ->
    [0] odpowiedni prezent { $purpose }
   *[other] dobry wybór { $purpose }
}
detail-ages = wiek: od { $from } do { $to } lat
detail-ages-from = wiek: { $from }+
detail-months = wiek: { $from }–{ $to } mies.
detail-usual-age = takie rzeczy zwykle pasują do dzieci w tym wieku
detail-romantic = romantyczny gest
detail-sentimental = pamiątka na lata
detail-office = bezpieczny wybór dla osoby z pracy
detail-no-shipping = bez wysyłki, więc nie trzeba czekać
detail-under-budget = { $amount } poniżej Twojego budżetu
detail-cheaper = o { $amount } taniej niż wybrany prezent
detail-same-price = w podobnej cenie
detail-bestseller = bestseller w tym sklepie
detail-bought-together = klienci często kupują to razem z wybranym prezentem

## Advice

advice-ignored = Nic w tym sklepie nie pasuje do zapytania { $words }.
advice-uncovered = Przy tych warunkach nie ma nic na temat: { $interests }.
advice-narrow = { $count ->
    [one] Pasuje { $total } prezent.
    [few] Pasują { $total } prezenty.
   *[other] Pasuje { $total } prezentów.
} Aby zawęzić wybór, wskaż kategorię, na przykład { $category }, albo poproś o coś podobnego do jednej z propozycji.
advice-more = { $count ->
    [one] Pasuje { $total } prezent.
    [few] Pasują { $total } prezenty.
   *[other] Pasuje { $total } prezentów.
} Poproś o coś podobnego do jednej z propozycji albo odrzuć część, aby zobaczyć inne.
advice-interests = Podaj jedno lub dwa zainteresowania, a pomysły będą trafniejsze.
advice-all = To wszystko, co pasuje. Większy budżet lub inne zainteresowanie może dać więcej wyników.
advice-raise-budget = Na razie nic nie pasuje. Coś się znajdzie po zwiększeniu budżetu do { $amount }.
advice-lower-budget = Na razie nic nie pasuje. Są prezenty od { $amount }.
advice-related = W tym sklepie są prezenty na pokrewny temat: { $interests }.
advice-other-interest = Podaj inne zainteresowanie albo poproś o ogólne pomysły dla tej osoby.
advice-fewer-conditions = Nic nie spełnia wszystkich warunków. Coś się znajdzie, jeśli zrezygnujesz z jednego.
advice-nothing = Ten sklep nie ma nic na takie zapytanie. Zmień budżet i podaj mniej warunków.

question = Co ta osoba lubi: jakie ma hobby, ulubiony sport, jedzenie lub napój? I ile mniej więcej ma lat?
question-interests = Co ta osoba lubi: jakie ma hobby, ulubiony sport, jedzenie lub napój?
