from browser_fixture import browser as browser
