# manual.awk: turn a tool's --help, which its tables print, into its manual page. Set `name` and `version`.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

NR == 1 {
    usage = substr($0, length("Usage: ") + 1)
    next
}

NR == 2 {
    print ".TH " toupper(name) " 1 \"\" \"cushim " version "\""
    print ".SH NAME\n" escaped(name " - " tolower(substr($0, 1, 1)) substr($0, 2, length($0) - 2))
    print ".SH SYNOPSIS\n" escaped(usage) "\n.nf"
    next
}

/^[A-Z].*:$/ {
    print ".SH " toupper(substr($0, 1, length($0) - 1)) "\n.nf"
    next
}

{
    sub(/^  /, "")
    print escaped($0)
}

END {
    print ".fi\n.SH SEE ALSO\n.BR " (name == "cushim" ? "cushim\\-cc" : "cushim") " (1)"
}
