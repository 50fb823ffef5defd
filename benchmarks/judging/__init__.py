"""The judging loop beside Label Studio's and Potato's."""
