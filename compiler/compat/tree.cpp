#include "compiler/compat/tree.hpp"

#include "compiler/compat/labels.hpp"
#include "compiler/compat/linker_objects.hpp"
#include "compiler/compat/type_text.hpp"

namespace shaderkiln {
namespace {

using dump::Shown;

/// Each operator of a chain is indented further than the last, so the text grows with the square of its length.
constexpr size_t mostMegabytes = 64;

/// Unary plus has no node in glslang's tree.
const Expr& visible(const Expr& expr) {
    return expr.is(ExprKind::Unary) && expr.op == Operator::Add ? visible(expr.operand()) : expr;
}

/// Where glslang places an expression.
SourceLoc placeOf(const Expr& written) {
    const Expr& expr = visible(written);
    const bool isCall = expr.is(ExprKind::BuiltinCall) || (expr.is(ExprKind::Construct) && expr.type->isNumeric());
    return isCall && expr.operands.size() == 1 ? placeOf(expr.operand()) : expr.loc;
}

bool hasInitializer(const DeclarationStmt& declaration) {
    return std::ranges::any_of(declaration.declarators, &Declarator::initializer);
}

/// Whether a statement has a node. Declarations that run no code, and empty blocks, have none.
bool isShown(const Stmt* stmt) {
    if (!stmt) return false;
    if (stmt->kind == StmtKind::Declaration) return hasInitializer(stmt->as<DeclarationStmt>());
    return stmt->kind != StmtKind::Block || std::ranges::any_of(stmt->as<BlockStmt>().statements, isShown);
}

SourceLoc placeOf(const Stmt* stmt) {
    if (!isShown(stmt)) return {};
    switch (stmt->kind) {
        case StmtKind::Expression: return placeOf(*stmt->as<ExpressionStmt>().expr);
        case StmtKind::Declaration:
            return std::ranges::find_if(stmt->as<DeclarationStmt>().declarators, &Declarator::initializer)->equals;
        case StmtKind::Block: return placeOf(stmt->as<BlockStmt>().statements.front());
        case StmtKind::Loop: return stmt->as<LoopStmt>().conditionLoc ? stmt->as<LoopStmt>().conditionLoc : stmt->loc;
        default: return stmt->loc;
    }
}

class TreeWriter {
public:
    TreeWriter(const Shader& shader, const SourceMap& sources) : shader_(shader), sources_(sources), types_(shader) {}

    std::string write();

private:
    void line(SourceLoc loc, int depth, std::string_view text);
    void node(const Expr& expr, int depth, std::string_view label);
    void values(SourceLoc loc, int depth, const Type& type, std::span<const Value>& rest);
    void integer(SourceLoc loc, int depth, uint32_t value, Scalar scalar);
    void symbol(SourceLoc loc, int depth, const Variable& variable, const Shown& shown);
    void expression(const Expr& written, int depth);
    void swizzle(const Expr& expr, int depth);
    void chain(const Expr& expr, int depth);
    void statement(const Stmt* stmt, int depth);
    void declaration(const DeclarationStmt& stmt, int depth);
    void conditional(const IfStmt& first, int depth);
    void loop(const LoopStmt& stmt, int depth);
    void switchStatement(const SwitchStmt& stmt, int depth);
    void function(const Function& function);
    void linkerObjects();

    const Shader& shader_;
    const SourceMap& sources_;
    dump::TypeText types_;
    std::string text_;
    bool isCutOff_ = false;
};

void TreeWriter::line(SourceLoc loc, int depth, std::string_view text) {
    if (isCutOff_) return;
    if (text_.size() > mostMegabytes << 20U) {
        isCutOff_ = true;
        text_ += formatText("The tree is cut off here, at its limit of {} MB.\n", mostMegabytes);
        return;
    }
    const Position position = sources_.position(loc);
    text_ += position.line != 0 ? formatText("{}:{}", position.sourceString, position.line) : "0:? ";
    text_.append(2 * static_cast<size_t>(depth), ' ');
    text_ += text;
    text_ += '\n';
}

void TreeWriter::node(const Expr& expr, int depth, std::string_view label) {
    std::string type = types_.describe(*expr.type, types_.shownFor(expr));
    if (expr.operationPrecision != Precision::None && expr.operationPrecision != expr.precision) {
        type += formatText(", operation at {}", lang::spell(lang::WordKind::Precision, expr.operationPrecision));
    }
    line(placeOf(expr), depth, formatText("{} ({})", label, type));
}

void TreeWriter::values(SourceLoc loc, int depth, const Type& type, std::span<const Value>& rest) {
    const Type& inner = type.innermost();
    if (inner.isRecord()) {
        for (uint64_t element = 0; element < elementCount(type); ++element) {
            for (const Member& member : inner.members()) values(loc, depth, *member.type, rest);
        }
        return;
    }
    for (const Value value : rest.first(componentCount(type))) line(loc, depth, dump::valueText(value, inner.scalar()));
    rest = rest.subspan(componentCount(type));
}

void TreeWriter::integer(SourceLoc loc, int depth, uint32_t value, Scalar scalar) {
    line(loc, depth, "Constant:");
    line(loc, depth + 1, dump::valueText(Value::ofInteger(value, scalar), scalar));
}

void TreeWriter::symbol(SourceLoc loc, int depth, const Variable& variable, const Shown& shown) {
    const std::string name = variable.name || !variable.isBlock() ? std::string(variable.name.text())
                                                                  : formatText("anon@{}", variable.anonymousIndex);
    line(loc, depth, formatText("'{}' ({})", name, types_.describe(*variable.type, shown)));
    const Expr* value = variable.value ? variable.value : variable.defaultValue;
    if (value && value->isConstant()) {
        std::span<const Value> rest = value->values();
        values(loc, depth + 1, *value->type, rest);
    } else if (value) {
        expression(*value, depth + 1);
    }
}

void TreeWriter::swizzle(const Expr& expr, int depth) {
    const Swizzle& selection = expr.swizzle();
    const bool ofScalar = expr.operand().type->isScalar();
    node(expr, depth,
         ofScalar               ? "Construct " + nameOf(*expr.type)
         : selection.count == 1 ? "direct index"
                                : "vector swizzle");
    expression(expr.operand(), depth + 1);
    if (ofScalar) return;
    if (selection.count > 1) line(expr.loc, ++depth, "Sequence");
    for (const uint8_t component : selection.view()) integer(expr.loc, depth + 1, component, Scalar::Int);
}

/// Down the left side in a loop, since that is where chains of operators grow.
void TreeWriter::chain(const Expr& expr, int depth) {
    std::vector<const Expr*> rights;
    const Expr* left = &expr;
    for (; left->is(ExprKind::Binary); left = &left->operand()) {
        node(*left, depth++, dump::labelOf(*left));
        rights.push_back(&left->operand(1));
    }
    expression(*left, depth);
    for (; !rights.empty(); rights.pop_back()) expression(*rights.back(), depth--);
}

void TreeWriter::expression(const Expr& written, int depth) {
    const Expr& expr = visible(written);
    switch (expr.kind) {
        case ExprKind::Error: break;
        case ExprKind::Constant: {
            std::span<const Value> rest = expr.values();
            line(expr.loc, depth, "Constant:");
            values(expr.loc, depth + 1, *expr.type, rest);
            break;
        }
        case ExprKind::String:
            line(expr.loc, depth, "Constant:");
            line(expr.loc, depth + 1, formatText("\"{}\"", expr.text()));
            break;
        case ExprKind::Variable: symbol(expr.loc, depth, *expr.variable(), types_.shownFor(expr)); break;
        case ExprKind::Member: {
            const bool isAnonymous = expr.operand().is(ExprKind::Variable) && !expr.operand().variable()->name;
            node(expr, depth, formatText("{}: direct index for structure", expr.member().name));
            expression(expr.operand(), depth + 1);
            const uint32_t index =
                isAnonymous && expr.member().builtin ? expr.member().builtinIndex : expr.memberIndex();
            integer(expr.loc, depth + 1, index, isAnonymous ? Scalar::Uint : Scalar::Int);
            break;
        }
        case ExprKind::FunctionName:
            line(expr.loc, depth, formatText("'{}' ( temp function)", expr.function()->name));
            break;
        case ExprKind::Swizzle: swizzle(expr, depth); break;
        case ExprKind::Binary: chain(expr, depth); break;
        case ExprKind::Conditional:
            node(expr, depth, "Test condition and select");
            for (size_t index = 0; index < 3; ++index) {
                line(expr.loc, depth + 1, std::array{"Condition", "true case", "false case"}[index]);
                expression(expr.operand(index), depth + 1);
            }
            break;
        default:
            node(expr, depth, dump::labelOf(expr));
            for (const Expr* operand : expr.operands) expression(*operand, depth + 1);
    }
}

void TreeWriter::declaration(const DeclarationStmt& stmt, int depth) {
    line(placeOf(&stmt), depth, "Sequence");
    for (const Declarator& declarator : stmt.declarators) {
        if (!declarator.initializer) continue;
        const Variable& variable = *declarator.variable;
        const Precision precision = std::max(variable.qualifiers.precision, declarator.initializer->precision);
        const Shown result{
            .qualifiers = {.precision = variable.type->innermost().isNumeric() ? precision : Precision::None}};
        line(declarator.equals, depth + 1,
             formatText("move second child to first child ({})", types_.describe(*variable.type, result)));
        Shown shown = types_.shownFor(variable);
        if (variable.feedsPrecise) shown.qualifiers.flags.add(Flag::Precise);
        symbol(variable.loc, depth + 2, variable, shown);
        expression(*declarator.initializer, depth + 2);
    }
}

void TreeWriter::conditional(const IfStmt& first, int depth) {
    const Stmt* next = &first;
    while (next && next->kind == StmtKind::If) {
        const auto& stmt = next->as<IfStmt>();
        line(stmt.loc, depth++, "Test condition and select ( temp void)" + dump::attributesText(stmt.attributes));
        line(stmt.loc, depth, "Condition");
        expression(*stmt.condition, depth);
        line(stmt.loc, depth, isShown(stmt.then) ? "true case" : "true case is null");
        statement(stmt.then, depth);
        if (isShown(stmt.otherwise)) line(stmt.loc, depth, "false case");
        next = stmt.otherwise;
    }
    statement(next, depth);
}

void TreeWriter::loop(const LoopStmt& stmt, int depth) {
    const SourceLoc loc = placeOf(&stmt);
    if (stmt.form == LoopStmt::Form::For) {
        line(loc, depth++, "Sequence");
        statement(stmt.start, depth);
    }
    line(loc, depth++,
         formatText("Loop with condition {}tested first{}", stmt.form == LoopStmt::Form::DoWhile ? "not " : "",
                    dump::attributesText(stmt.attributes)));
    line(loc, depth, stmt.condition ? "Loop Condition" : "No loop condition");
    if (stmt.condition) expression(*stmt.condition, depth);
    line(loc, depth, isShown(stmt.body) ? "Loop Body" : "No loop body");
    statement(stmt.body, depth);
    if (!stmt.step) return;
    line(loc, depth, "Loop Terminal Expression");
    expression(*stmt.step, depth);
}

void TreeWriter::switchStatement(const SwitchStmt& stmt, int depth) {
    if (stmt.statements.empty()) {
        expression(*stmt.selector, depth);
        return;
    }
    line(stmt.loc, depth, "switch" + dump::attributesText(stmt.attributes));
    line(stmt.loc, depth, "condition");
    expression(*stmt.selector, depth + 1);
    line(stmt.loc, depth, "body");
    line(stmt.loc, depth + 1, "Sequence");
    bool inSequence = false;
    for (const Stmt* inner : stmt.statements) {
        if (inner->kind == StmtKind::Case) {
            const Expr* label = inner->as<CaseStmt>().label;
            line(inner->loc, depth + 2, label ? "case:  with expression" : "default: ");
            if (label) expression(*label, depth + 3);
            inSequence = false;
        } else if (isShown(inner)) {
            if (!std::exchange(inSequence, true)) line({}, depth + 2, "Sequence");
            statement(inner, depth + 3);
        }
    }
    if (inSequence) return;
    line(stmt.loc, depth + 2, "Sequence");
    line(stmt.loc, depth + 3, "Branch: Break");
}

void TreeWriter::statement(const Stmt* stmt, int depth) {
    if (!isShown(stmt)) return;
    switch (stmt->kind) {
        case StmtKind::Expression: expression(*stmt->as<ExpressionStmt>().expr, depth); break;
        case StmtKind::Declaration: declaration(stmt->as<DeclarationStmt>(), depth); break;
        case StmtKind::Block:
            line(placeOf(stmt), depth, "Sequence");
            for (const Stmt* inner : stmt->as<BlockStmt>().statements) statement(inner, depth + 1);
            break;
        case StmtKind::If: conditional(stmt->as<IfStmt>(), depth); break;
        case StmtKind::Loop: loop(stmt->as<LoopStmt>(), depth); break;
        case StmtKind::Switch: switchStatement(stmt->as<SwitchStmt>(), depth); break;
        case StmtKind::Jump:
            line(stmt->loc, depth, dump::jumpLabel(stmt->as<JumpStmt>()));
            if (stmt->as<JumpStmt>().value) expression(*stmt->as<JumpStmt>().value, depth + 1);
            break;
        case StmtKind::Case: break;
    }
}

void TreeWriter::function(const Function& function) {
    const Shown result{function.returnQualifiers, function.returnQualifiers.flags.empty() ? "global" : "temp"};
    line(function.end, 1,
         formatText("Function Definition: {} ({})", dump::mangledName(function),
                    types_.describe(*function.returnType, result)));
    line(function.end, 2, "Function Parameters: ");
    for (const Variable* parameter : function.parameters)
        symbol(function.end, 3, *parameter, types_.shownFor(*parameter));
    statement(function.body, 2);
}

void TreeWriter::linkerObjects() {
    line({}, 1, "Linker Objects");
    Arena arena;
    for (const Variable* variable : dump::linkerObjects(shader_, sources_, arena))
        symbol({}, 2, *variable, types_.shownFor(*variable));
}

std::string TreeWriter::write() {
    text_ = dump::headerText(shader_);
    line({}, 0, "Sequence");
    for (const Shader::Item& item : shader_.items) {
        if (const auto* defined = std::get_if<Function*>(&item)) {
            function(**defined);
        } else {
            statement(&codeOf(item), 1);
        }
    }
    linkerObjects();
    return std::move(text_);
}

}  // namespace

std::string dumpTree(const Shader& shader, const SourceMap& sources) {
    return TreeWriter(shader, sources).write();
}

}  // namespace shaderkiln
