#pragma once

#include "rubi/token_stream.h"
#include "rubi/tree.h"

namespace languages::rubi {

// The tree points into the text.
Program parse(std::string_view text);

// In expression_parser.cpp.
Expression parse_expression(TokenStream& tokens);
Type parse_type(TokenStream& tokens);
Word parse_integer(const Token& token);
double parse_real(const Token& token);

inline Child child(Expression expression) { return std::make_unique<Expression>(std::move(expression)); }

}  // namespace languages::rubi
