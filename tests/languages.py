"""Short texts in several languages, made up for the tests."""

ENGLISH = "The old gardener planted a pear tree beside the wall. It has borne fruit in every year since then."
GERMAN = (
    "Der alte Gärtner pflanzte einen Birnbaum neben die Mauer. Seitdem trägt er in jedem Jahr viele Früchte."
)
TEXTS = {
    "German": GERMAN,
    "Dutch": "De oude tuinman plantte een perenboom naast de muur. Sindsdien draagt hij elk jaar veel vruchten.",
    "Russian": "Старый садовник посадил грушу возле стены. С тех пор она каждый год приносит много плодов.",
    "Japanese": "年老いた庭師は壁のそばに梨の木を植えました。それから毎年たくさんの実がなります。",
    "Chinese": "老园丁在墙边种了一棵梨树。从那以后，这棵树每年都结很多果子。",
}
