[h: selectTokens(currentToken(), 1)]
