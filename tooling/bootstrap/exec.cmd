@rem Windows has no `exec`, which the scripts of package.json use so that signals reach Node and not a shell.
@%*
