# Checks of the report's page, with tools from npm. Building gcstress needs none of them.

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

.PHONY: check-scripts check-browser bench-report
check-scripts: node_modules/.package-lock.json
	node_modules/.bin/tsc
	node_modules/.bin/eslint --max-warnings=0 .

check-browser: all node_modules/.package-lock.json
	GCSTRESS=$(abspath $(BUILD))/gcstress node --test --test-reporter=spec tests/browser/report.test.js

# RUN names the result folder of a quick suite.
bench-report: all node_modules/.package-lock.json
	node bench/report.js $(BUILD)/gcstress $(RUN)
