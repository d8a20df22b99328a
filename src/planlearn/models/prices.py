"""List prices, from the table that `genai-prices` ships. Nothing is fetched."""

import genai_prices


def price(model_name: str, input_tokens: int, output_tokens: int) -> float | None:
    usage = genai_prices.Usage(input_tokens=input_tokens, output_tokens=output_tokens)
    # Gateways put the maker before the name: "openai/gpt-4.1-mini".
    for name in dict.fromkeys((model_name, model_name.rpartition("/")[2])):
        try:
            return float(genai_prices.calc_price(usage, name).total_price)
        except LookupError:
            continue
    return None
