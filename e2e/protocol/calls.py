"""A call to the sample shop for every tool, in the order in which the server lists them."""

BUDGET = {"min": 0, "max": 50, "currency": "USD"}
CALLS = {
    "profile_to_segments": {"description": "My brother is 30 and loves football and board games, but not coffee"},
    "recommend_gifts": {
        "segments": ["football_fan", "board_games"],
        "budget": BUDGET,
        "locale": "en",
        "occasion": "birthday",
    },
    "similar_gifts": {"giftId": "match-football"},
    "get_gift": {"giftId": "goalie-gloves"},
    "estimate_delivery": {"giftId": "match-football", "country": "US"},
    "create_gift_order": {"giftId": "match-football", "quantity": 2},
    "get_gift_pictures": {"giftIds": ["match-football"]},
    "record_click": {"answerId": "0" * 24, "giftId": "match-football"},
}
