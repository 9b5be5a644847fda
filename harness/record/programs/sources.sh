#!/bin/sh
# Usage: sources.sh COUNT
# Writes that many Java classes, which use each other, and lists them in ./sources.
set -eu

mkdir -p shop classes
i=0
while [ "$i" -lt "$1" ]; do
    {
        echo "package shop; import java.util.*; import java.util.function.*; import java.util.stream.*;"
        echo "public class Shelf$i<K extends Comparable<K>> { Map<K, List<String>> rows = new TreeMap<>();"
        for m in 1 2 3 4 5 6; do
            cat <<JAVA
    Map<Integer, Long> count$m(Shelf$(((i * 7 + m) % $1))<K> other, Predicate<? super K> wanted) {
        List<String> all = new ArrayList<>();
        for (Map.Entry<K, List<String>> row : other.rows.entrySet()) {
            if (wanted.test(row.getKey()) && !rows.containsKey(row.getKey())) {
                all.add("row $m of " + row.getKey() + ": " + String.join(", ", row.getValue()));
            }
        }
        return all.stream().collect(Collectors.groupingBy(s -> s.length() % $m, Collectors.counting()));
    }
JAVA
        done
        echo "}"
    } >"shop/Shelf$i.java"
    echo "shop/Shelf$i.java"
    i=$((i + 1))
done >sources
