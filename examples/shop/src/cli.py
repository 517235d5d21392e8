import sys

from basket import Basket

HOST = "shop.example"
BUCKET = "shop-example-assets"

if len(sys.argv) < 2:
    print("usage:", sys.argv[0], "ITEM...")
    sys.exit(2)

basket = Basket()
for name in sys.argv[1:]:
    basket.add_item(name)
print(f"https://shop.example/pay?total={basket.total_price()}")
