#!/bin/sh
# Usage: books.sh COUNT
# Prints a catalogue of that many made-up books, as XML.
awk -v count="$1" '
function pick(n) { state = (state * 75 + 74) % 65537; return state % n }
function words(n,    text) {
    for (text = ""; n > 0; n--) text = text " " word[1 + pick(known)]
    return text
}
BEGIN {
    known = split("river stone winter garden letter voyage shadow harbour engine silence orchard lantern", word)
    print "<catalogue>"
    for (i = 0; i < count; i++)
        printf "<book shelf=\"%d\" year=\"%d\"><title>%s</title><blurb>%s</blurb></book>\n",
            pick(count / 50), 1900 + pick(120), words(3), words(30)
    print "</catalogue>"
}'
