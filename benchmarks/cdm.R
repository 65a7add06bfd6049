# Prints the seconds that CDM's unconstrained G-DINA fit takes: Rscript cdm.R RESPONSES Q_MATRIX
suppressMessages(library(CDM))
paths <- commandArgs(trailingOnly = TRUE)
responses <- read.csv(paths[1])
q <- read.csv(paths[2], row.names = 1)
once <- function() {
  system.time(
    gdina(responses, q, reduced.skillspace = FALSE, calc.se = FALSE, progress = FALSE)
  )[["elapsed"]]
}
cat(min(once(), once()), "\n")
