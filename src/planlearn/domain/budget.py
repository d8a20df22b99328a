"""What a run may spend, and what it has spent."""

from pydantic import ConfigDict, Field, ValidationError

from planlearn.domain.record import Record
from planlearn.errors import UsageError


class Usage(Record):
    model_calls: int = 0
    planner_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = Field(default=0.0, description="Null when the price is unknown.")
    seconds: float = 0.0
    estimated: bool = Field(default=False, description="Some token counts are estimates.")

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        cost = None
        if self.cost_usd is not None and other.cost_usd is not None:
            cost = self.cost_usd + other.cost_usd
        return Usage(
            model_calls=self.model_calls + other.model_calls,
            planner_calls=self.planner_calls + other.planner_calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=cost,
            seconds=self.seconds + other.seconds,
            estimated=self.estimated or other.estimated,
        )

    def __sub__(self, earlier: "Usage") -> "Usage":
        amounts = earlier.model_dump(exclude={"estimated"})
        return self + Usage.model_validate({name: -(one or 0) for name, one in amounts.items()})


class Budget(Record):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    max_steps: int = Field(default=200, gt=0)
    max_calls: int = Field(default=400, gt=0)
    max_tokens: int = Field(default=500_000, gt=0)
    max_seconds: float = Field(default=900, gt=0)
    max_cost: float = Field(default=1.0, ge=0)

    def changed(self, **limits: float | None) -> "Budget":
        """This budget with the limits that are not None."""
        given = {name: value for name, value in limits.items() if value is not None}
        try:
            return Budget.model_validate(self.model_dump(exclude_unset=True) | given)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0]).replace("_", "-")
            raise UsageError(f"--{name} is wrong: {problem['msg']}.") from None

    def limit_passed_by(self, usage: Usage) -> str | None:
        """Name the limit on model calls that `usage` is over, if any."""
        if usage.model_calls > self.max_calls:
            return f"{self.max_calls:,} model calls"
        if usage.tokens > self.max_tokens:
            return f"{self.max_tokens:,} tokens"
        if usage.cost_usd is not None and usage.cost_usd > self.max_cost:
            return f"${self.max_cost:g}"
        return None
