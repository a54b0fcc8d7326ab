# The obvious way to do the keyword look-up: one pass over a TSV of `keyword<TAB>file`, with the prompt in a hash.
# Usage: PROMPT='some text' awk -f scan.awk keywords.tsv
BEGIN {
    FS = "\t"
    text = tolower(ENVIRON["PROMPT"])
    gsub(/[^a-z0-9]+/, " ", text)
    count = split(text, words, " ")
    for (first = 1; first <= count; first++) {
        phrase = words[first]
        wanted[phrase]
        for (last = first + 1; last <= count && last < first + 3; last++) {
            phrase = phrase " " words[last]
            wanted[phrase]
        }
    }
}
$1 in wanted && !seen[$2]++ {
    while ((getline line < $2) > 0) print line
    close($2)
}
