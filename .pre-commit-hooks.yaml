- id: intervalok-check
  name: intervalok check
  description: Checks the schedules in crontabs, Kubernetes manifests, GitHub Actions workflows and specs.
  language: golang
  # It searches the whole repository, where a Helm template or a file that git ignores is passed
  # over. Named as an argument, a template would be an error.
  entry: intervalok check .
  pass_filenames: false
  files: '(^|[/_.-])crontab$|(^|/)(cron\.d|crontabs)/[^/]+$|(^|[/.])cron\.d$|\.(cron|ya?ml|json)$'
