# Reasons and advice in French, model-written. en/messages.ftl explains the variables.

quoted = « { $text } »
both = { $first } et { $second }
money = { $amount } { $currency ->
    [EUR] €
   *[other] { $currency }
}
reason = { $lead } – { $detail }

## Leads

lead-kind-for = { $kind } { $purpose }
lead-for = { $turn ->
    [0] un bon choix { $purpose }
    [1] une idée { $purpose }
   *[other] un cadeau { $purpose }
}
lead-pinned = le choix de la boutique { $purpose }
lead-words = correspond à { $words }
lead-meaning = dans l’esprit de { $words }
lead-kind-words = { $kind } en lien avec { $words }
lead-kind = { $kind }, un cadeau facile à offrir
lead-plain = une idée cadeau passe-partout
lead-same-kind = là aussi, { $kind }
lead-like = proche du cadeau que vous avez choisi, d’après sa description

## Details

detail-also = une bonne idée aussi { $purpose }
detail-also-words = cela correspond aussi à { $words }
detail-evidence = { $turn ->
    [0] la boutique mentionne { $words }
    [1] sa fiche indique { $words }
   *[other] on peut lire { $words } sur sa fiche
}
detail-occasion = { $turn ->
    [0] un cadeau tout indiqué { $purpose }
   *[other] un bon choix { $purpose }
}
detail-ages = pour les { $from } à { $to } ans
detail-ages-from = { $from ->
    [one] à partir de { $from } an
   *[other] à partir de { $from } ans
}
detail-months = pour les { $from } à { $to } mois
detail-usual-age = le genre de cadeau qui convient à un enfant de cet âge
detail-romantic = une attention romantique
detail-sentimental = un souvenir à garder précieusement
detail-office = une valeur sûre entre collègues
detail-no-shipping = rien à expédier, la réception est immédiate
detail-under-budget = { $amount } de moins que votre budget
detail-cheaper = { $amount } de moins que le cadeau que vous avez choisi
detail-same-price = dans la même gamme de prix
detail-bestseller = l’une des meilleures ventes de la boutique
detail-bought-together = un achat qui accompagne souvent le cadeau que vous avez choisi

## Advice

advice-ignored = Rien dans cette boutique ne correspond à { $words }.
advice-uncovered = Côté { $interests }, rien ne répond à cette demande.
advice-narrow = { $count ->
    [one] { $total } cadeau correspond.
   *[other] { $total } cadeaux correspondent.
} Pour affiner, choisissez une catégorie comme { $category }, ou demandez des idées proches de l’une de celles-ci.
advice-more = { $count ->
    [one] { $total } cadeau correspond.
   *[other] { $total } cadeaux correspondent.
} Demandez des idées proches de l’une de celles-ci, ou écartez-en pour en voir d’autres.
advice-interests = Indiquez un ou deux loisirs pour des idées plus personnelles.
advice-all = C’est tout ce qui correspond. Un budget plus large ou un autre centre d’intérêt peut donner plus de résultats.
advice-raise-budget = Rien ne correspond pour l’instant. En portant le budget à { $amount }, vous auriez des résultats.
advice-lower-budget = Rien ne correspond pour l’instant. Il y a des cadeaux à partir de { $amount }.
advice-related = Cette boutique a des cadeaux dans un domaine voisin : { $interests }.
advice-other-interest = Essayez un autre centre d’intérêt, ou demandez des idées générales pour cette personne.
advice-fewer-conditions = Rien ne remplit tous les critères. En retirer un donnerait des résultats.
advice-nothing = Cette boutique n’a rien pour une telle demande. Essayez un autre budget et moins de critères.

question = Qu’est-ce qui lui plaît : un loisir, un sport, un plat ou une boisson ? Et quel âge a cette personne, à peu près ?
question-interests = Qu’est-ce qui lui plaît : un loisir, un sport, un plat ou une boisson ?
