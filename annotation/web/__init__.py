"""The app in the browser: sign-in, routes, the desk, and what the pages share."""
