- id: intervalok-check
  name: intervalok check
  description: Checks the schedules in crontabs, Kubernetes manifests, GitHub Actions workflows and specs.
  language: golang
  # It searches the whole repository, where a Helm template is passed over. Named as an argument, one would be an error.
  entry: intervalok check .
  pass_filenames: false
  files: '(^|/)(crontab|cron\.d/[^/]+)$|\.(cron|crontab|ya?ml|json)$'
