// 根据订单金额（元）计算运费
exports.shipping = (amount) => 10;
