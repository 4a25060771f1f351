# Fails if a file imports a name of ours that no file exports.
git ls-files 'src/*.ts' | xargs awk '
  /^export (function|const|interface) / { name = $3; sub(/[^A-Za-z_].*/, "", name); exported[name] = 1 }
  /^import .* from .\./ { for (i = 3; $i != "}"; i++) { name = $i; sub(/,/, "", name); wanted[name] = FILENAME ":" FNR } }
  END {
    for (name in wanted) if (!(name in exported)) { print wanted[name] ": " name " is not exported"; failed = 1 }
    if (!failed) print "Every import resolves."
    exit failed
  }'
