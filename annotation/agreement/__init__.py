"""How far judges agree, who or what is the problem, and the one label that stands for a pair."""
