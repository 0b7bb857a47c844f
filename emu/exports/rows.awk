# rows.awk: turns tables of symbols, such as libcufft.so.12.def, into rows EXPORT(libcufft, cufftCreate) for C.
# It leaves out the symbols in any other file that comes first, which is the output of `nm -P`.

FILENAME !~ /\.def$/ {
    defined[$1] = 1
    next
}

!/^#/ {
    library = FILENAME
    sub(/.*\//, "", library)
    sub(/\..*/, "", library)
    for (i = 1; i <= NF; i++)
        if (!($i in defined))
            print "EXPORT(" library ", " $i ")"
}
